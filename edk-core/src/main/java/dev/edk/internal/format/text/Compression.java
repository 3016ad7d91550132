package dev.edk.internal.format.text;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.text.Text;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ChecksumInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** How a file is packed, which its extension says. Damaged data throws {@link ZipException}. */
public enum Compression {
    GZIP(".gz", ""),
    ZIP(".zip", ""),
    BZIP2(".bz2", CompressorStreamFactory.BZIP2),
    XZ(".xz", CompressorStreamFactory.XZ),
    ZSTD(".zst", CompressorStreamFactory.ZSTANDARD),
    LZ4(".lz4", CompressorStreamFactory.LZ4_FRAMED);

    private static final int BUFFER_BYTES = 1 << 16;

    private final String extension;
    private final String codec;

    Compression(String extension, String codec) {
        this.extension = extension;
        this.codec = codec;
    }

    static Optional<Compression> of(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(each -> name.endsWith(each.extension))
                .findFirst();
    }

    /** A regular expression for the extension of any of them. */
    public static String extensions() {
        return Arrays.stream(values())
                .map(each -> Pattern.quote(each.extension))
                .collect(Collectors.joining("|"));
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name of the file within. {@code place} names the packed one in messages. */
    String innerName(Path file, Location place) throws IOException {
        if (this != ZIP) {
            return file.toString().substring(0, file.toString().length() - extension.length());
        }
        try (ZipFile zip = zip(file)) {
            return onlyFile(zip, place).getName();
        }
    }

    InputStream open(Path file, Location place) throws IOException {
        if (this == ZIP) {
            return unzipped(file, place);
        }
        InputStream raw = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES);
        try {
            return new Unpacking(
                    this == GZIP
                            ? new GZIPInputStream(raw, BUFFER_BYTES)
                            : new CompressorStreamFactory(true)
                                    .createCompressorInputStream(codec, lastByteApart(raw, Files.size(file))),
                    raw);
        } catch (IOException e) {
            raw.close();
            throw damaged(e);
        }
    }

    /** The zstd decoder misses that its last frame is cut short, if that has come in one piece with the end of the frame before. */
    private static InputStream lastByteApart(InputStream raw, long size) throws IOException {
        return new SequenceInputStream(
                BoundedInputStream.builder()
                        .setInputStream(raw)
                        .setMaxCount(size - 1)
                        .setPropagateClose(false)
                        .get(),
                raw);
    }

    private static ZipFile zip(Path file) throws IOException {
        var channel = Files.newByteChannel(file);
        try {
            return ZipFile.builder().setSeekableByteChannel(channel).get();
        } catch (IOException e) {
            channel.close();
            throw damaged(e);
        }
    }

    private static InputStream unzipped(Path file, Location place) throws IOException {
        ZipFile zip = zip(file);
        try {
            ZipArchiveEntry entry = onlyFile(zip, place);
            return new Unpacking(
                    ChecksumInputStream.builder()
                            .setInputStream(zip.getInputStream(entry))
                            .setChecksum(new CRC32())
                            .setExpectedChecksumValue(entry.getCrc())
                            .get(),
                    zip);
        } catch (IOException | RuntimeException e) {
            zip.close();
            throw e;
        }
    }

    /** Hidden files, such as those that macOS adds, do not count. */
    private static ZipArchiveEntry onlyFile(ZipFile zip, Location place) {
        List<ZipArchiveEntry> files = Collections.list(zip.getEntries()).stream()
                .filter(entry -> !entry.isDirectory() && !entry.getName().matches("(?s)(.*/)?(\\.[^/]+|__MACOSX/.*)"))
                .toList();
        if (files.size() != 1) {
            List<String> names =
                    files.stream().limit(5).map(ZipArchiveEntry::getName).toList();
            throw Code.BAD_FILE
                    .because("The zip archive holds " + Text.count(files.size(), "file") + ", and a source reads one"
                            + (files.isEmpty() ? "." : ": " + Text.quoteAll(names) + "."))
                    .withHelp("Unpack it into a folder, and read one file with `file` or several with `files`.")
                    .at(place)
                    .error();
        }
        if (files.get(0).getGeneralPurposeBit().usesEncryption()) {
            throw Code.BAD_FILE
                    .because("The zip archive is protected by a password.")
                    .withHelp("Unpack it, and read the file within.")
                    .at(place)
                    .error();
        }
        return files.get(0);
    }

    /** Each codec has an exception of its own. */
    private static ZipException damaged(IOException cause) {
        return (ZipException) new ZipException(cause.getMessage()).initCause(cause);
    }

    private static final class Unpacking extends ProxyInputStream {
        private final Closeable source;

        Unpacking(InputStream unpacked, Closeable source) {
            super(unpacked);
            this.source = source;
        }

        @Override
        protected void handleIOException(IOException failure) throws IOException {
            throw damaged(failure);
        }

        @Override
        public void close() throws IOException {
            try (source) {
                super.close();
            }
        }
    }
}
