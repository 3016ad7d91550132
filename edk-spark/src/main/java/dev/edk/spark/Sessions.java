package dev.edk.spark;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.engine.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** The one Spark context that a process may have. It outlives a deploy, and starts again only for other settings. */
final class Sessions {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String PAGE_SIZE = "spark.buffer.pageSize";
    /** What the lowering relies on, whatever the cluster's defaults are. */
    private static final Map<String, String> SEMANTICS = Map.ofEntries(
            Map.entry("spark.sql.ansi.enabled", "true"),
            Map.entry("spark.sql.analyzer.maxIterations", "10000"),
            Map.entry("spark.sql.session.timeZone", "UTC"),
            Map.entry("spark.sql.caseSensitive", "false"),
            Map.entry("spark.sql.decimalOperations.allowPrecisionLoss", "false"),
            Map.entry("spark.sql.variable.substitute", "false"),
            Map.entry("spark.sql.parser.quotedRegexColumnNames", "false"),
            Map.entry("spark.sql.legacy.timeParserPolicy", "CORRECTED"),
            Map.entry("spark.sql.datetime.java8API.enabled", "true"),
            Map.entry("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"),
            Map.entry("spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED"),
            Map.entry("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"),
            Map.entry("spark.sql.parquet.int96RebaseModeInRead", "CORRECTED"),
            // This filter fails on LZ4 dictionaries above 8 kB, which older workspaces and other writers produce.
            Map.entry("parquet.filter.dictionary.enabled", "false"),
            Map.entry("spark.sql.files.ignoreCorruptFiles", "false"),
            Map.entry("spark.sql.files.ignoreMissingFiles", "false"));

    private static @Nullable SparkSession owned;
    private static List<Object> ownedFor = List.of();
    private static int users;

    private Sessions() {}

    /** A session with views and settings of its own. A context that the program around it started is used as it is. */
    static synchronized SparkSession open(Settings settings) {
        settings.engineOptions().forEach((key, value) -> {
            if (SEMANTICS.containsKey(key) && !SEMANTICS.get(key).equalsIgnoreCase(value)) {
                throw Code.INVALID_USAGE.error(
                        key + " must stay " + SEMANTICS.get(key) + ": results depend on it.",
                        "Leave that setting out.");
            }
        });
        List<Object> wanted = List.of(settings.master(), settings.threads(), settings.engineOptions());
        if (owned != null && (owned.sparkContext().isStopped() || !wanted.equals(ownedFor))) {
            if (users > 0) {
                throw Code.WORKSPACE_BUSY.error(
                        "Spark is running in this process with other settings.",
                        "Wait for that deploy, or use the same settings.");
            }
            stop();
        }
        if (owned == null && SparkSession.getDefaultSession().isEmpty()) {
            owned = create(settings);
            ownedFor = wanted;
        }
        SparkSession session = (owned == null ? SparkSession.getDefaultSession().get() : owned).newSession();
        SEMANTICS.forEach(session.conf()::set);
        users++;
        return session;
    }

    static synchronized void release() {
        users--;
    }

    private static void stop() {
        requireNonNull(owned).stop();
        owned = null;
        SparkSession.clearActiveSession();
        SparkSession.clearDefaultSession();
    }

    private static SparkSession create(Settings settings) {
        // Under spark-submit, this starts with the settings of its command line.
        SparkConf conf = new SparkConf();
        settings.engineOptions().forEach(conf::set);
        settings.master().ifPresent(conf::setMaster);
        int threads = settings.threads().orElse(Runtime.getRuntime().availableProcessors());
        String master =
                conf.setIfMissing("spark.master", "local[" + threads + "]").get("spark.master");
        if (master.matches("local(\\[.*])?|spark://(localhost|127\\.0\\.0\\.1):[0-9]+")) {
            Utils.setCustomHostname(LOOPBACK);
            conf.setIfMissing("spark.driver.host", LOOPBACK)
                    .setIfMissing("spark.driver.bindAddress", LOOPBACK)
                    .setIfMissing("spark.sql.shuffle.partitions", Integer.toString(2 * threads));
        }
        // Each broadcast table holds a whole page, however few its rows, and Spark would choose up to 64 MB.
        // A task can have 8,192 pages, which at this size are 64 GB.
        // A table with an integer key takes the size from the system's properties, and never from the context.
        System.setProperty(PAGE_SIZE, conf.setIfMissing(PAGE_SIZE, "8m").get(PAGE_SIZE));
        // The parser's cache grows with each new shape of query. This empties it at a tenth of the heap.
        conf.setIfMissing("spark.sql.parser.manageParserCaches", "true")
                .setIfMissing("spark.sql.parser.parserDfaCacheFlushRatio", "10");
        return SparkSession.builder()
                .config(conf.setIfMissing("spark.app.name", "edk")
                        .setIfMissing("spark.ui.enabled", "false")
                        .setIfMissing("spark.ui.showConsoleProgress", "false")
                        .setIfMissing("spark.sql.catalogImplementation", "in-memory")
                        .setIfMissing("spark.sql.artifact.isolation.enabled", "false")
                        .setIfMissing(
                                "spark.sql.warehouse.dir",
                                Path.of(System.getProperty("java.io.tmpdir"), "edk-no-warehouse")
                                        .toUri()
                                        .toString()))
                .getOrCreate();
    }
}
