package dev.edk.tests.tables;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.tables.Orders.*;
import static dev.edk.tests.tables.OtherWriter.ORDERS;
import static dev.edk.tests.tables.OtherWriter.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.internal.sql.Quoting;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Iceberg's own data module wrote. */
class IcebergSourceTest extends Sandboxed {
    private static final PartitionSpec BY_REGION =
            PartitionSpec.builderFor(ORDERS).identity("region").build();

    private OtherWriter orders(PartitionSpec spec, int formatVersion) {
        return OtherWriter.create(box.root.resolve("t"), ORDERS, spec, formatVersion);
    }

    private OtherWriter plain() {
        return orders(PartitionSpec.unpartitioned(), 2);
    }

    private OtherWriter table(int formatVersion, Types.NestedField... columns) {
        return OtherWriter.create(
                box.root.resolve("t"),
                new org.apache.iceberg.Schema(columns),
                PartitionSpec.unpartitioned(),
                formatVersion);
    }

    private <R extends Row> List<String> read(CollectionSource<R> source) {
        box.deploy(all(source));
        assertThat(box.stored("Source.S").rows()).isEqualTo(box.stored("All").rows());
        return box.rows("All");
    }

    @Test
    @Tag("engine")
    void positionAndEqualityDeletesApplyToEarlierRowsOfTheirPartition() {
        OtherWriter other = orders(BY_REGION, 2);
        DataFile first = other.append(row(1, 10L, "a"), row(2, 20L, "a"), row(3, null, "a"));
        DataFile second = other.append(row(4, 40L, "a"), row(5, 50L, "a"));
        other.append(row(2, 21L, "b"), row(6, null, "b"));
        other.delete(List.of(
                other.positions(Map.of(first, List.of(0L), second, List.of(1L))),
                other.positions(Map.of(first, List.of(0L)))));
        other.table()
                .newRowDelta()
                .addDeletes(other.equalities(first.partition(), List.of("id"), List.of(row(2))))
                .addDeletes(other.equalities(first.partition(), List.of("n"), List.of(row((Object) null))))
                .addRows(other.write(FileFormat.PARQUET, List.of(row(2, 22L, "a"))))
                .commit();

        assertThat(read(iceberg("t"))).containsExactlyInAnyOrder("4,40,a", "2,21,b", "6,,b", "2,22,a");
        try (var snapshot = box.edk.snapshot();
                var result = snapshot.query("SELECT count(*), max(n) FROM S");
                var rows = result.values()) {
            assertThat(rows).containsExactly(List.of(4L, 40L));
        }
    }

    @Test
    @Tag("engine")
    void deletionVectorsApply() {
        OtherWriter other = orders(BY_REGION, 3);
        DataFile many = other.appendAll(
                IntStream.range(0, 70_000).mapToObj(i -> row(i, 1L, "a")).toList());
        DataFile few = other.append(row(1, 5L, null), row(2, 7L, null));
        DataFile gone = other.append(row(3, 9L, "c"));
        other.delete(other.vectors(
                Map.of(many, LongStream.range(10, 69_000).boxed().toList(), few, List.of(0L), gone, List.of(0L))));

        box.deploy(totals(iceberg("t")));
        assertThat(box.rows("Totals")).containsExactly("a,1010", ",7");
        assertThat(box.stored("Source.S").rows()).hasValue(1011);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void randomChangesReadAsIcebergReadsThem(int formatVersion) {
        Random random = new Random(formatVersion);
        OtherWriter other = orders(BY_REGION, formatVersion);
        List<DataFile> untouched = new ArrayList<>();
        for (int round = 0; round < 6; round++) {
            String region = pick(random, List.of("a", "b"));
            DataFile added = other.appendAll(IntStream.range(0, 8)
                    .mapToObj(i -> row(random.nextInt(12), maybe(random, (long) random.nextInt(4)), region))
                    .toList());
            untouched.add(added);
            if (random.nextBoolean()) {
                var positions = Map.of(
                        untouched.remove(random.nextInt(untouched.size())),
                        List.of((long) random.nextInt(4), 4L + random.nextInt(4)));
                other.delete(formatVersion == 3 ? other.vectors(positions) : List.of(other.positions(positions)));
            } else {
                other.delete(List.of(other.equalities(
                        added.partition(),
                        List.of("id", "n"),
                        IntStream.range(0, 15)
                                .mapToObj(i -> row(random.nextInt(12), maybe(random, (long) random.nextInt(4))))
                                .toList())));
            }
            assertThat(read(iceberg("t"))).containsExactlyInAnyOrderElementsOf(other.read());
        }
    }

    @Schema
    record Evolved(
            long id,
            @Nullable Long amount,
            @Nullable Long n,
            @Nullable String region,
            String state) {}

    @Test
    @Tag("engine")
    void columnsGoByIdAcrossRenamesAdditionsAndNewPartitioning() {
        OtherWriter other = orders(PartitionSpec.unpartitioned(), 3);
        other.append(row(1, 10L, "a"), row(2, 20L, "b"));
        other.table()
                .updateSchema()
                .renameColumn("n", "amount")
                .updateColumn("id", Types.LongType.get())
                .commit();
        other.table()
                .updateSchema()
                .addColumn("n", Types.LongType.get())
                .addRequiredColumn("state", Types.StringType.get(), Literal.of("100%_new"))
                .commit();
        other.table().updateSpec().addField("region").commit();
        other.append(row(5_000_000_000L, 30L, "a", 7L, "open"));

        assertThat(read(new SourceBuilder("S").iceberg(EvolvedFields.TYPE, "t")))
                .containsExactlyInAnyOrder("1,10,,a,100%_new", "2,20,,b,100%_new", "5000000000,30,7,a,open");
    }

    @Test
    void rowsStayDeletedByAColumnThatWasDroppedAndAddedAgain() {
        OtherWriter other = plain();
        other.append(row(1, 10L, "a"), row(2, 20L, "b"));
        other.delete(List.of(other.equalities(null, List.of("region"), List.of(row("a")))));
        other.table().updateSchema().deleteColumn("region").commit();
        other.table().updateSchema().addColumn("region", Types.StringType.get()).commit();

        assertThat(read(iceberg("t"))).containsExactly("2,20,");
    }

    @Schema
    record Dwelling(@Nullable String town, @Nullable Long floor) {}

    @Schema
    record Resident(long id, Dwelling home, Map<String, Long> counts, String uid, Instant clock) {}

    @Test
    @Tag("engine")
    void aFileThatMustBeConvertedIsCopiedWithoutItsDeletedRows() {
        OtherWriter other = table(
                2,
                required(1, "id", Types.LongType.get()),
                required(
                        2,
                        "home",
                        Types.StructType.of(
                                optional(6, "city", Types.StringType.get()),
                                optional(7, "floor", Types.LongType.get()))),
                required(3, "counts", Types.MapType.ofRequired(8, 9, Types.StringType.get(), Types.IntegerType.get())),
                required(4, "uid", Types.UUIDType.get()),
                required(5, "clock", Types.TimestampType.withoutZone()));
        Types.StructType home = other.table().schema().findType("home").asStructType();
        Function<String, List<Object>> resident = city -> row(
                (long) city.length(),
                OtherWriter.record(home, row(city, 9L)),
                Map.of("y", 2, "x", 1),
                new UUID(0, 1),
                LocalDateTime.parse("2024-07-01T12:00"));
        DataFile file = other.append(resident.apply("Ulm"), resident.apply("Oslo"), resident.apply("Paris"));
        other.delete(List.of(
                other.positions(Map.of(file, List.of(0L))),
                other.equalities(
                        null,
                        List.of("home.city"),
                        List.of(row(OtherWriter.record(Types.StructType.of(home.field("city")), row("Paris")))))));
        other.table()
                .updateSchema()
                .renameColumn("home.city", "town")
                .deleteColumn("home.floor")
                .commit();
        other.table()
                .updateSchema()
                .addColumn("home", "floor", Types.LongType.get())
                .commit();

        box.edk.deploy(
                Template.of(all(new SourceBuilder("S").iceberg(ResidentFields.TYPE, "t")))
                        .inZone(ZoneId.of("Europe/Oslo")),
                box.root);
        assertThat(box.records("All"))
                .singleElement()
                .satisfies(found -> assertThat(found.values())
                        .containsExactly(
                                4L,
                                row("Oslo", null),
                                row(row("x", 1L), row("y", 2L)),
                                "00000000-0000-0000-0000-000000000001",
                                Instant.parse("2024-07-01T10:00:00Z")));

        other.table().updateSchema().renameColumn("home.town", "place").commit();
        assertThat(box.failure(new SourceBuilder("S").iceberg(ResidentFields.TYPE, "t"))
                        .message())
                .contains("no column \"home.town\"", "\"home.place\"");
    }

    @Test
    void aHiveTableThatWasAdoptedIsReadByItsNameMappingAndPartitions() throws IOException {
        OtherWriter other = orders(BY_REGION, 1);
        for (String region : List.of("a", "b")) {
            Path file = box.write("hive/" + region + ".parquet", "");
            duck("COPY (SELECT 7 AS n, 1 AS id) TO " + Quoting.STANDARD.text(file.toString()));
            other.table()
                    .newAppend()
                    .appendFile(DataFiles.builder(other.table().spec())
                            .withPath(file.toString())
                            .withFileSizeInBytes(Files.size(file))
                            .withRecordCount(1)
                            .withPartitionPath("region=" + region)
                            .build())
                    .commit();
        }
        Diagnostic refused = box.failure(iceberg("t"));
        assertThat(refused.code()).isEqualTo(Code.UNSUPPORTED_TABLE);
        assertThat(refused.help()).contains("schema.name-mapping.default");

        other.table()
                .updateProperties()
                .set(
                        "schema.name-mapping.default",
                        NameMappingParser.toJson(
                                MappingUtil.create(other.table().schema())))
                .commit();
        assertThat(read(iceberg("t"))).containsExactly("1,7,a", "1,7,b");
    }

    @Test
    void aSnapshotIsNamedByIdTagOrMetadataFile() {
        OtherWriter other = plain();
        other.append(row(1, 10L, "a"));
        long first = other.table().currentSnapshot().snapshotId();
        other.table()
                .manageSnapshots()
                .createTag("audit", first)
                .createBranch("next", first)
                .commit();
        other.table()
                .newAppend()
                .toBranch("next")
                .appendFile(other.write(FileFormat.PARQUET, List.of(row(3, 30L, "c"))))
                .commit();
        other.append(row(2, 20L, "b"));

        assertThat(read(iceberg("t"))).containsExactlyInAnyOrder("1,10,a", "2,20,b");
        assertThat(read(iceberg("t").snapshot("next"))).containsExactlyInAnyOrder("1,10,a", "3,30,c");
        other.table().updateSchema().renameColumn("n", "amount").commit();
        assertThat(read(iceberg("t").snapshot(first))).containsExactly("1,10,a");
        assertThat(read(iceberg("t").snapshot("audit"))).containsExactly("1,10,a");
        assertThat(read(iceberg("t/metadata/v2.metadata.json"))).containsExactly("1,10,a");
        box.deploy(from("Some", iceberg("t").snapshot(first).outputStream()).filter(f -> f.n.greaterThan(5L)));
        assertThat(box.rows("Some")).containsExactly("1,10,a");

        assertThat(box.failure(iceberg("t").snapshot("audti")).help()).contains("\"audit\"");
        assertThat(box.failure(iceberg("t").snapshot(12)).help()).contains(Long.toString(first));
    }

    @Test
    @Tag("engine")
    void aTableWithoutRowsIsEmpty() {
        plain();
        assertThat(read(iceberg("t"))).isEmpty();
    }

    @Test
    @Tag("engine")
    @AlwaysMerging
    void appendedFilesAndDeletesRefreshByMerging() {
        OtherWriter other = plain();
        List<DataFile> files = IntStream.range(0, 12)
                .mapToObj(i -> other.append(row(i, 1L, "a"), row(i, 2L, "b")))
                .toList();
        box.deploy(totals(iceberg("t")));
        other.table().updateProperties().set("comment", "no row changes").commit();
        assertThat(box.deploy(totals(iceberg("t"))).action("Source.S")).isEqualTo(Action.UNCHANGED);

        other.append(row(99, 100L, "a"));
        assertThat(box.rows("Source.S")).as("the commit's own snapshot").hasSize(24);
        Action appended = box.deploy(totals(iceberg("t"))).action("Pipeline.Totals");
        assertThat(box.rows("Totals")).containsExactly("a,112", "b,24");

        other.delete(List.of(other.positions(Map.of(files.get(3), List.of(1L)))));
        Action deleted = box.deploy(totals(iceberg("t"))).action("Pipeline.Totals");
        assertThat(box.rows("Totals")).containsExactly("a,112", "b,22");
        assertThat(List.of(appended, deleted)).containsOnly(Action.MERGED);

        box.edk.rollback(OptionalLong.empty(), options());
        assertThat(box.rows("Source.S")).hasSize(25);
    }

    @Schema
    record Stamped(long id, Instant at) {}

    @Test
    @Tag("engine")
    void aFilterSparesTheFilesThatCannotMatch() throws IOException {
        var schema = new org.apache.iceberg.Schema(
                required(1, "id", Types.IntegerType.get()), required(2, "at", Types.TimestampType.withZone()));
        OtherWriter other = OtherWriter.create(
                box.root.resolve("t"),
                schema,
                PartitionSpec.builderFor(schema).day("at").build(),
                2);
        DataFile early = other.append(
                row(1, OffsetDateTime.parse("2024-01-01T23:00Z")), row(2, OffsetDateTime.parse("2024-01-01T23:59Z")));
        other.append(
                row(3, OffsetDateTime.parse("2024-01-02T00:00Z")), row(4, OffsetDateTime.parse("2024-01-02T01:00Z")));
        var source = new SourceBuilder("S").iceberg(StampedFields.TYPE, "t").outputStream();
        var late = from("Late", source).filter(f -> f.at.greaterThanOrEqualTo(Instant.parse("2024-01-02T00:00:00Z")));
        var both = from("Both", source).filter(f -> f.id.isIn(List.of(2L, 3L, 5_000_000_000L)));
        box.deploy(both);
        assertThat(box.rows("Both")).extracting(line -> line.charAt(0)).containsExactlyInAnyOrder('2', '3');

        Files.delete(Path.of(early.location()));
        box.deploy(
                late,
                from("High", source)
                        .filter(f -> Expressions.Const(3L).lessThan(f.id).and(f.id.lessThan(9L))));
        assertThat(box.rows("Late")).hasSize(2);
        assertThat(box.rows("High")).containsExactly("4,2024-01-02T01:00:00.000Z");

        Diagnostic gone = box.failure(both);
        assertThat(gone.message()).contains("is gone", "expiry");
        assertThat(gone.location().file()).isEqualTo(early.location());
    }

    @Test
    void aFilterPrunesNothingThatAnotherReadingNeeds() {
        OtherWriter other = plain();
        other.append(row(1, 0L, "a"));
        other.append(row(2, 5L, "b"));
        var source = iceberg("t").outputStream();
        var second = source.filter(f -> f.id.equalTo(2L));
        box.deploy(from("Twice", second).union(source).aggregate(f -> new Row() {
            IntegerExpr ids = Sum(f.id);
        }));
        assertThat(box.rows("Twice")).containsExactly("5");
    }

    @Schema
    record Entry(
            long id,
            String text,
            LocalDate day,
            @Decimal(precision = 9, scale = 2) BigDecimal price,
            boolean open) {}

    @Test
    void pruningByAnyTypeOrTransformLosesNoRow() {
        var schema = new org.apache.iceberg.Schema(
                required(1, "id", Types.LongType.get()),
                required(2, "text", Types.StringType.get()),
                required(3, "day", Types.DateType.get()),
                required(4, "price", Types.DecimalType.of(9, 2)),
                required(5, "open", Types.BooleanType.get()));
        OtherWriter other = OtherWriter.create(
                box.root.resolve("t"),
                schema,
                PartitionSpec.builderFor(schema)
                        .bucket("id", 4)
                        .truncate("text", 1)
                        .month("day")
                        .truncate("price", 100)
                        .build(),
                2);
        // In the order of code points, which is not that of Java's strings.
        List<String> texts = List.of("a", "z".repeat(40), "\uFFFD", "😀");
        LocalDate start = LocalDate.parse("1969-12-30");
        for (int i = 0; i < 4; i++) {
            other.append(row((long) i, texts.get(i), start.plusDays(i), BigDecimal.valueOf(i * 50 - 75, 2), i > 1));
        }
        Map<Function<EntryFields, BooleanExpr>, String> expected = Map.of(
                f -> f.id.isIn(List.of(1L, 3L)), "13",
                f -> f.text.greaterThan("\uFFFD"), "3",
                f -> f.text.between("z".repeat(40), "\uFFFD"), "12",
                f -> f.day.lessThanOrEqualTo(start.plusDays(1)), "01",
                f -> f.day.greaterThan(start).and(f.open.equalTo(false)), "1",
                f -> f.price.equalTo(new BigDecimal("-0.250")), "1",
                f -> f.price.lessThan(new BigDecimal("0.3")), "012",
                f -> f.id.equalTo(0L).or(f.id.equalTo(2L)), "02");
        var source = new SourceBuilder("S").iceberg(EntryFields.TYPE, "t").outputStream();
        expected.forEach((condition, ids) -> {
            box.deploy(from("Kept", source).filter(condition));
            assertThat(box.rows("Kept").stream()
                            .map(line -> line.substring(0, 1))
                            .sorted()
                            .collect(Collectors.joining()))
                    .isEqualTo(ids);
        });
    }

    @Schema
    record Strict(long id, long n) {}

    @Schema
    record Tagged(String id, List<String> others) {}

    /** The file is written under a schema of bytes, so it lacks Parquet's annotation. */
    @Test
    @Tag("engine")
    void aUuidIsReadByItsTablesType() {
        Function<org.apache.iceberg.types.Type, org.apache.iceberg.Schema> schema =
                type -> new org.apache.iceberg.Schema(
                        Types.NestedField.required(1, "id", type),
                        Types.NestedField.required(2, "others", Types.ListType.ofRequired(3, type)));
        byte[] id = HexFormat.of().parseHex("f79c3e09677c4bbda4793f349cb785e7");
        DataFile bytes = OtherWriter.create(
                        box.root.resolve("bytes"),
                        schema.apply(Types.FixedType.ofLength(16)),
                        PartitionSpec.unpartitioned(),
                        2)
                .write(FileFormat.PARQUET, List.of(row(id, List.of(id))));
        OtherWriter.create(box.root.resolve("t"), schema.apply(Types.UUIDType.get()), PartitionSpec.unpartitioned(), 2)
                .table()
                .newAppend()
                .appendFile(bytes)
                .commit();
        box.deploy(all(new SourceBuilder("S").iceberg(TaggedFields.TYPE, "t")));

        String text = "f79c3e09-677c-4bbd-a479-3f349cb785e7";
        assertThat(box.records("All")).containsExactly(Map.of("id", text, "others", List.of(text)));
    }

    @Test
    void aNullIsAnErrorUnlessItsRowIsDeleted() {
        OtherWriter other = plain();
        DataFile file = other.append(row(1, 10L, "a"), row(2, null, "a"));
        var source = new SourceBuilder("S").iceberg(StrictFields.TYPE, "t");
        Diagnostic bad = box.failure(source);
        assertThat(bad.code()).isEqualTo(Code.BAD_VALUE);
        assertThat(bad.location().toString()).startsWith("t/data/").endsWith(".parquet:2");

        other.delete(List.of(other.positions(Map.of(file, List.of(1L)))));
        assertThat(read(source)).containsExactly("1,10");
    }

    @Test
    void aChangedSchemaIsAnErrorAndLeavesTheWorkspace() {
        OtherWriter other = plain();
        other.append(row(1, 10L, "a"));
        var source = new SourceBuilder("S").iceberg(StrictFields.TYPE, "t");
        read(source);
        other.table().updateSchema().renameColumn("n", "amount").commit();

        Diagnostic renamed = box.failure(all(source));
        assertThat(renamed.code()).isEqualTo(Code.MISSING_COLUMN);
        assertThat(renamed.message()).contains("Iceberg table t has no column \"n\"", "\"amount\"");
        assertThat(renamed.help()).contains("@Column");

        other.table().updateSchema().addColumn("n", Types.LongType.get()).commit();
        Diagnostic added = box.failure(all(source));
        assertThat(added.message()).contains("before the table had that column");
        assertThat(added.help()).contains("@Nullable");
        assertThat(box.edk.history()).hasSize(1);
        assertThat(box.rows("Source.S")).containsExactly("1,10");
    }

    @Test
    void damageInTheWorkspaceIsRefusedByAReaderAndMendedByADeploy() throws IOException {
        OtherWriter other = plain();
        other.delete(List.of(other.positions(Map.of(other.append(row(1, 10L, "a"), row(2, 20L, "b")), List.of(0L)))));
        box.deploy(iceberg("t"));
        for (int i = 0; i < 2; i++) {
            Files.delete(box.path(box.stored("Source.S").allFiles().toList().get(i)));
            assertThat(problem(() -> box.rows("Source.S")).code()).isEqualTo(Code.DAMAGED_DATA);
            box.deploy(iceberg("t"));
            assertThat(box.rows("Source.S")).containsExactly("2,20,b");
        }
    }

    @Test
    void aDamagedDataFileIsNamed() throws IOException {
        DataFile file = plain().append(row(1, 10L, "a"));
        Files.writeString(Path.of(file.location()), "PAR1 and no more");
        Diagnostic damaged = box.failure(iceberg("t"));
        assertThat(damaged.code()).isEqualTo(Code.BAD_FILE);
        assertThat(file.location()).endsWith(damaged.location().file());
    }

    @Test
    void aMovedTableIsReadWhereItLies() throws IOException {
        OtherWriter other = plain();
        other.delete(List.of(other.positions(Map.of(other.append(row(1, 10L, "a"), row(2, 20L, "b")), List.of(0L)))));
        Files.move(box.root.resolve("t"), box.root.resolve("moved"));
        box.write("moved/metadata/version-hint.text", "1");
        box.write("moved/metadata/12345678-1234-1234-1234-123456789012.metadata.json", "a commit that was killed");
        box.write("moved/metadata/._v2.metadata.json", "from an archive");

        assertThat(read(iceberg("moved/"))).containsExactly("2,20,b");
    }

    @Test
    void whatCannotBeReadIsRefusedByName() throws IOException {
        assertThat(box.failure(iceberg("t")).message())
                .contains("There is no Iceberg table at " + box.root.resolve("t"));
        OtherWriter other = plain();
        assertThat(box.failure(delta("t")).help()).contains(".iceberg(");

        other.table()
                .newAppend()
                .appendFile(other.write(FileFormat.AVRO, List.of(row(1, 10L, "a"))))
                .commit();
        Diagnostic avro = box.failure(iceberg("t"));
        assertThat(avro.code()).isEqualTo(Code.UNSUPPORTED_TABLE);
        assertThat(avro.message()).contains("AVRO data files");

        String metadata = Files.readString(box.root.resolve("t/metadata/v2.metadata.json"));
        box.write("t/metadata/v3.metadata.json", metadata.replace("\"format-version\":2", "\"format-version\":9"));
        assertThat(box.failure(iceberg("t")).message()).contains("uses format version 9");
        box.write(
                "t/metadata/v3.metadata.json",
                metadata.replace("\"properties\":{", "\"properties\":{\"encryption.key-id\":\"k\","));
        assertThat(box.failure(iceberg("t")).message()).contains("uses encryption");
        box.write("t/metadata/v3.metadata.json", metadata.substring(0, 100));
        assertThat(box.failure(iceberg("t")).code()).isEqualTo(Code.BAD_FILE);

        box.write("t/metadata/00004-9c12.metadata.json", metadata);
        Diagnostic managed = box.failure(iceberg("t"));
        assertThat(managed.code()).isEqualTo(Code.AMBIGUOUS_FILE);
        assertThat(managed.help()).contains("\"t/metadata/00004-9c12.metadata.json\"");
    }

    @Test
    void aFolderSourceOfATableShowsTheFormThatReadsIt() {
        plain().append(row(1, 10L, "a"));
        assertThat(box.failure(new SourceBuilder("S").external(PurchaseFields.TYPE, "t/data"))
                        .help())
                .contains(".iceberg(TYPE, \"", "/t\")");
    }
}
