import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.sql.SparkSession;

/**
 * Writes delta.zip with Delta's Spark module, which is too slow to run in each build. Run it as a source file in this folder, with the
 * jars of edk-spark and of io.delta:delta-spark_4.3_2.13:4.5.0 (without io.unitycatalog), and the root pom's spark.argLine.
 */
public class MakeDeltaTables {
    private static SparkSession spark;
    private static Path root;

    /** A $ stands for the table. */
    private static void table(String name, String... statements) {
        for (String statement : statements) {
            spark.sql(statement.replace("$", "delta.`" + root.resolve(name) + "`")).collect();
        }
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory("delta");
        spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.shuffle.partitions", "1")
                .config("spark.databricks.delta.snapshotPartitions", "1")
                .config("spark.sql.warehouse.dir", Files.createTempDirectory("warehouse").toString())
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .getOrCreate();
        table(
                "orders",
                "CREATE TABLE $ (id BIGINT, n BIGINT, region STRING) USING delta PARTITIONED BY (region)"
                        + " TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointInterval = 3)",
                "INSERT INTO $ SELECT id, id * 10, element_at(array('north', 'a/b =%é', NULL), int(id % 3) + 1) FROM range(30)",
                "DELETE FROM $ WHERE id % 5 = 0",
                "UPDATE $ SET n = -id WHERE id % 7 = 0",
                "DELETE FROM $ WHERE id = 1",
                "INSERT INTO $ SELECT id, id * 10, 'south' FROM range(30, 40)");
        for (String mode : new String[] {"name", "id"}) {
            table(
                    "mapped-" + mode,
                    "CREATE TABLE $ (id INT, `first name` STRING, note STRING, home STRUCT<city: STRING, zip: INT>, day DATE)"
                            + " USING delta PARTITIONED BY (day) TBLPROPERTIES (delta.columnMapping.mode = '" + mode + "',"
                            + " delta.enableDeletionVectors = true, delta.enableTypeWidening = true, delta.checkpointPolicy = 'v2',"
                            + " delta.checkpointInterval = 4)",
                    "INSERT INTO $ VALUES (1, 'Ann', 'old', ('Oslo', 150), DATE '2024-01-01'),"
                            + " (2, 'Bo', 'old', ('Rome', 118), DATE '2024-01-01'), (3, 'Cy', 'old', NULL, DATE '2024-01-02')",
                    "ALTER TABLE $ RENAME COLUMN `first name` TO name",
                    "ALTER TABLE $ RENAME COLUMN home.city TO town",
                    "ALTER TABLE $ DROP COLUMN note",
                    "ALTER TABLE $ ADD COLUMNS (note STRING, home.floor INT)",
                    "ALTER TABLE $ ALTER COLUMN id TYPE BIGINT",
                    "INSERT INTO $ VALUES (5000000000, 'Di', ('Bern', 3000, 2), DATE '2024-01-03', 'new')",
                    "DELETE FROM $ WHERE name = 'Ann'");
        }
        table(
                "types",
                "CREATE TABLE $ (flag BOOLEAN, small TINYINT, real FLOAT, money DECIMAL(20, 2), at TIMESTAMP, clock TIMESTAMP_NTZ,"
                        + " tags ARRAY<STRING>, counts MAP<STRING, INT>, bytes BINARY, hour TIMESTAMP, price DECIMAL(5, 2), open BOOLEAN)"
                        + " USING delta PARTITIONED BY (hour, price, open)",
                "INSERT INTO $ VALUES (true, -7, 0.5, 123456789012345678.90, TIMESTAMP '2024-03-01 10:00:00.123456',"
                        + " TIMESTAMP_NTZ '2024-07-01 12:00:00', array('a', 'b'), map('y', 2, 'x', 1), X'FF',"
                        + " TIMESTAMP '2024-03-01 10:00:00', 1.50, true)",
                "INSERT INTO $ VALUES (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)");
        spark.stop();
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of("delta.zip")));
                Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                if (!file.getFileName().toString().startsWith(".")) {
                    zip.putNextEntry(new ZipEntry(root.relativize(file).toString()));
                    Files.copy(file, zip);
                }
            }
        }
    }
}
