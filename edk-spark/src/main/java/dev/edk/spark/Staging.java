package dev.edk.spark;

import dev.edk.internal.engine.Written;
import dev.edk.internal.value.Sha256;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The place that the driver and the executors share: a folder, or a prefix in a store. */
interface Staging {

    /** Refuses a cluster whose executors do not see the place. Otherwise their output would be lost in silence. */
    void check(Path scratch) throws IOException;

    /** A workspace's files where executors can read them. */
    List<Path> inputs(List<Path> files) throws IOException;

    /** Has the executors write rows to the shared place, from which {@link #fetch} brings them to {@code local}. */
    Written save(Dataset<Row> rows, Path local) throws IOException;

    /** Brings saved files to that local folder. */
    List<Path> fetch(List<Path> files, Path local) throws IOException;

    void clear() throws IOException;

    /** The start of the name of a workspace's own part of the place. */
    static String nameFor(Path workspace) {
        return "edk-" + Sha256.of(workspace.toString()).substring(0, 16);
    }

    /** Whether a test holds on each executor, as far as enough tasks reach them all. */
    static boolean everywhere(SparkSession session, String text, Function<String, Boolean> test) {
        JavaSparkContext context = new JavaSparkContext(session.sparkContext());
        int tasks = 4 * Math.max(2, context.defaultParallelism());
        return context.parallelize(Collections.nCopies(tasks, text), tasks)
                        .filter(test)
                        .count()
                == tasks;
    }

    static long rowsIn(Path parquet) throws IOException {
        try (ParquetFileReader footer = ParquetFileReader.open(
                new LocalInputFile(parquet),
                ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
            return footer.getRecordCount();
        }
    }
}
