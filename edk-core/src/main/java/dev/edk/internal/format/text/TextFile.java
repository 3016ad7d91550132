package dev.edk.internal.format.text;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.diagnostic.FullDisk;
import dev.edk.internal.text.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyReader;

/** A file of text, in UTF-8 or what its byte-order mark or the declared encoding says. {@code shown} names it in messages. */
public record TextFile(Path path, String shown, Optional<String> encoding) {
    private static final int SAMPLE_BYTES = 100;

    public boolean packed() {
        return Compression.of(path).isPresent();
    }

    /** Engines unpack gzip by themselves. */
    public boolean gzipped() {
        return Compression.of(path).equals(Optional.of(Compression.GZIP));
    }

    /** Its name, or that of the file which is packed in it. */
    public String name() {
        try {
            Optional<Compression> packing = Compression.of(path);
            return packing.isPresent() ? packing.get().innerName(path, line(0)) : path.toString();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    public Optional<FileFormat> format() {
        return FileFormat.of(name());
    }

    /** The file itself or, if it is packed, its contents in a new file. */
    public Path unpacked(Supplier<Path> scratch) throws IOException {
        if (!packed()) {
            return path;
        }
        Path target = scratch.get();
        try (InputStream in = bytes()) {
            Files.copy(in, target, StandardCopyOption.REPLACE_EXISTING);
        }
        return target;
    }

    public Location line(long number) {
        return new Location(shown, number);
    }

    public BOMInputStream bytes() throws IOException {
        Optional<Compression> packing = Compression.of(path);
        InputStream raw = packing.isPresent() ? packing.get().open(path, line(0)) : Files.newInputStream(path);
        try {
            return BOMInputStream.builder()
                    .setInputStream(raw)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    public Charset charset(BOMInputStream bytes) throws IOException {
        return Charset.forName(bytes.hasBOM() ? bytes.getBOMCharsetName() : encoding.orElse("UTF-8"));
    }

    /** Throws {@link CharacterCodingException} at a byte that is not of the encoding. */
    public Reader open() throws IOException {
        BOMInputStream bytes = bytes();
        return new InputStreamReader(bytes, charset(bytes).newDecoder());
    }

    /** As {@link #open}, and refuses a line past the limit before it fills the memory. */
    public BufferedReader lines() throws IOException {
        return new BufferedReader(new ProxyReader(open()) {
            private long length;

            @Override
            public int read(char[] buffer, int offset, int most) throws IOException {
                int count = super.read(buffer, offset, most);
                for (int i = 0; i < count; i++) {
                    length = buffer[offset + i] == '\n' || buffer[offset + i] == '\r' ? 0 : length + 1;
                }
                if (length > Limits.ROW_LENGTH) {
                    throw tooLong(0, "");
                }
                return count;
            }
        });
    }

    public EdkException tooLong(long line, String hint) {
        return Code.BAD_FILE
                .because("A row is longer than the limit of " + Text.count(Limits.ROW_LENGTH, "character") + "." + hint)
                .at(line(line))
                .error();
    }

    /** The diagnostic for a failure to read the text. */
    public EdkException explain(IOException failure) {
        if (failure instanceof CharacterCodingException) {
            return notText(firstBadLine());
        }
        if (failure instanceof ZipException
                && packed()
                && !Thread.currentThread().isInterrupted()) {
            return Code.BAD_FILE
                    .because("The " + Compression.of(path).orElseThrow().label() + " data is damaged or cut short.")
                    .at(line(0))
                    .error();
        }
        return EdkException.io(
                (FullDisk.saidBy(String.valueOf(failure.getMessage())) ? "store the rows of " : "read ") + shown,
                failure);
    }

    /** The advice names an encoding in which the file's bytes are text, and never the one that failed. */
    public EdkException notText(long line) {
        Diagnostic problem;
        try (BOMInputStream bytes = bytes()) {
            Charset tried = charset(bytes);
            problem = Code.BAD_FILE
                    .because("The file is not " + tried + " text.")
                    .withHelp(
                            bytes.hasBOM()
                                    ? "Its byte-order mark says that it is, so the file is damaged or was put together from several. Save it again."
                                    : "Save it as UTF-8, or declare its encoding, as in .encoding(\""
                                            + example(bytes.readNBytes(SAMPLE_BYTES), tried) + "\").");
        } catch (IOException e) {
            return EdkException.io("read " + shown, e);
        }
        return problem.at(line(line)).error();
    }

    private String example(byte[] start, Charset tried) {
        int zero = new String(start, StandardCharsets.ISO_8859_1).indexOf('\0');
        if (zero >= 0 && !tried.name().startsWith("UTF-16")) {
            return zero % 2 == 0 ? "UTF-16BE" : "UTF-16LE";
        }
        return Stream.of("UTF-8", "windows-1252")
                .filter(name -> !Charset.forName(name).equals(tried)
                        && new TextFile(path, shown, Optional.of(name)).firstBadLine() == 0)
                .findFirst()
                .orElse("IBM850");
    }

    private long firstBadLine() {
        try (BOMInputStream bytes = bytes();
                var text = new LineNumberReader(new InputStreamReader(bytes, charset(bytes)))) {
            for (int c = text.read(); c >= 0; c = text.read()) {
                if (c == '\uFFFD') {
                    return text.getLineNumber() + 1L;
                }
            }
            return 0;
        } catch (IOException e) {
            return 0;
        }
    }
}
