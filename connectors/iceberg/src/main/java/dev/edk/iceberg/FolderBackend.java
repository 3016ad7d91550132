package dev.edk.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Code;
import dev.edk.internal.connector.Connector;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TableFolder;
import dev.edk.internal.table.TableName;
import dev.edk.internal.text.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/** A table without a catalog, laid out as Iceberg's HadoopTables has it: whoever creates {@code vN.metadata.json} has committed version N. */
final class FolderBackend extends TableBackend {
    private static final Pattern NUMBERED = Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json(\\.gz)?");

    /** How the name of a version starts until its writer renames it, and of the hidden copies that some systems make. */
    private static final Pattern DRAFT = Pattern.compile("([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})?\\.");

    private static final String HINT = "version-hint.text";

    private final Address folder;
    private final Address metadataFolder;

    private record Version(long number, StoredObject file) {}

    FolderBackend(Connector connector, TableAccess access) {
        super(connector, access);
        folder = access.location();
        metadataFolder = folder.resolve("metadata");
    }

    private SortedMap<String, StoredObject> listing() {
        return TableFolder.log(folder, TableName.Format.ICEBERG);
    }

    /** The hint is written after the commit, so only the listing is sure. */
    private static Optional<Version> latest(Map<String, StoredObject> listing) {
        return listing.entrySet().stream()
                .flatMap(file -> Stream.of(NUMBERED.matcher(file.getKey()))
                        .filter(Matcher::matches)
                        .map(name -> new Version(Long.parseLong(name.group(1)), file.getValue())))
                .max(Comparator.comparingLong(Version::number));
    }

    /** A catalog names its files as in 00003-uuid.metadata.json. */
    private static Optional<String> lastOfCatalog(SortedMap<String, StoredObject> listing) {
        return listing.keySet().stream()
                .filter(name -> TableFolder.isMetadata(name)
                        && !NUMBERED.matcher(name).matches()
                        && !DRAFT.matcher(name).lookingAt())
                .reduce((earlier, later) -> later);
    }

    @Override
    TableMetadata readable() {
        if (TableFolder.isMetadata(folder.name())) {
            return read(folder.store().get(folder));
        }
        SortedMap<String, StoredObject> listing = listing();
        lastOfCatalog(listing).ifPresent(name -> {
            throw access.problem(
                            Code.AMBIGUOUS_FILE,
                            "belongs to a catalog, and only that knows which of its metadata files is committed.")
                    .withHelp(
                            "Read it with .iceberg(TYPE, IcebergCatalog.at(url), \"namespace.name\"), or give a metadata file as the location. The last is "
                                    + Text.quote(access.table().name().replaceFirst("/*$", "/") + "metadata/" + name)
                                    + ".")
                    .error();
        });
        return read(
                latest(listing).orElseThrow(() -> TableFolder.missing(access)).file());
    }

    /** A table names its files in full, so one that was moved or copied is read from where its metadata now lies. */
    private TableMetadata read(StoredObject file) {
        TableMetadata metadata =
                supported(TableMetadataParser.read(io, file.address().text()));
        file.address()
                .parent()
                .filter(parent -> parent.name().equals("metadata")
                        && !metadata.properties().containsKey(TableProperties.WRITE_METADATA_LOCATION))
                .flatMap(Address::parent)
                .ifPresent(root -> io.relocate(metadata.location(), root));
        return metadata;
    }

    @Override
    Optional<TableOperations> writeable() {
        SortedMap<String, StoredObject> listing = listing();
        if (TableFolder.isMetadata(folder.name()) || lastOfCatalog(listing).isPresent()) {
            throw access.problem(
                            Code.FILE_EXISTS,
                            "belongs to a catalog, which would not learn of a snapshot that is written past it.")
                    .withHelp(
                            "Write it with .iceberg(IcebergCatalog.at(url), \"namespace.name\"), or choose another folder.")
                    .error();
        }
        if (folder.local().filter(Files::isRegularFile).isPresent()) {
            throw Code.FILE_EXISTS.error(folder + " is a file.", "Give the table a new or empty folder.");
        }
        Optional<Version> latest = latest(listing);
        if (latest.isEmpty()) {
            // A first publish that was killed leaves files in these two folders.
            folder.store().list(folder).keySet().stream()
                    .filter(name -> !name.matches(
                            "(?s)(data|metadata)/[^/]*[0-9a-f]{8}-[0-9a-f-]{27}[^/]*|(.*/)?\\.[^/]*|(.*/)?"))
                    .findFirst()
                    .ifPresent(name -> {
                        throw Code.FILE_EXISTS.error(
                                folder + " is no Iceberg table, and holds other files, such as " + name + ".",
                                "Give the table a new or empty folder.");
                    });
        }
        return latest.map(version -> new Commits(version.number(), read(version.file())));
    }

    @Override
    Transaction create(Schema schema, PartitionSpec spec) {
        return Transactions.createTableTransaction(
                folder.text(),
                new Commits(0, null),
                TableMetadata.newTableMetadata(schema, spec, folder.text(), Map.of()));
    }

    @Override
    String location(TableMetadata metadata) {
        return io.moved() ? folder.text() : metadata.location();
    }

    /** 0 if there is no version yet. */
    private long latestNumber() {
        return latest(listing()).map(Version::number).orElse(0L);
    }

    /** Some readers, such as DuckDB's, go by the hint alone. */
    @Override
    boolean versionHintIsCurrent() {
        return folder.store()
                .find(metadataFolder.resolve(HINT))
                .map(hint -> new String(folder.store().bytes(hint), UTF_8).strip())
                .equals(Optional.of(Long.toString(latestNumber())));
    }

    @Override
    void updateVersionHint() {
        byte[] hint = Long.toString(latestNumber()).getBytes(UTF_8);
        StoreFileIO.withTempFile(hint, file -> folder.store().put(metadataFolder.resolve(HINT), file));
    }

    /** The commit that follows one version. */
    private final class Commits implements TableOperations {
        private final long version;
        private final @Nullable TableMetadata base;

        Commits(long version, @Nullable TableMetadata base) {
            this.version = version;
            this.base = base;
        }

        @Override
        public @Nullable TableMetadata current() {
            return base;
        }

        @Override
        public @Nullable TableMetadata refresh() {
            return base;
        }

        @Override
        public void commit(@Nullable TableMetadata from, TableMetadata next) {
            Address target = metadataFolder.resolve("v" + (version + 1) + ".metadata.json");
            Function<Path, Optional<StoredObject>> create =
                    file -> folder.store().create(target, file);
            // Other writers may compress their version under another name, or have deleted it since.
            if (latestNumber() != version
                    || StoreFileIO.withTempFile(TableMetadataParser.toJson(next).getBytes(UTF_8), create)
                            .isEmpty()) {
                throw new CommitFailedException("Version %s exists", version + 1);
            }
        }

        @Override
        public FileIO io() {
            return io;
        }

        @Override
        public String metadataFileLocation(String name) {
            return metadataFolder.resolve(name).text();
        }

        @Override
        public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(folder.text(), Map.of());
        }
    }
}
