package dev.edk.tests.spark;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.engine.Settings;
import dev.edk.tests.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark holds a page of memory for each table that it broadcasts. Those of the size that it would choose soon fill the heap. */
@Tag("spark")
class ManyJoinsTest {
    private static final long JOINS = 10;

    @Schema
    record Fee(String code, long number, long amount) {}

    private static Row added(FeeFields sum, FeeFields fee) {
        return new Row() {
            StringExpr code = sum.code;
            IntegerExpr number = sum.number;
            IntegerExpr amount = sum.amount.plus(fee.amount);
        };
    }

    /** Spark has one kind of table for an integer key, and one for all others. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void smallTablesTakeLittleMemory(boolean byNumber, @TempDir Path folder) {
        Sandbox box = new Sandbox(folder, Settings.defaults().withEngine("spark"));
        var start = source("Start", FeeFields.TYPE, List.of(new Fee("a", 7, 0)));
        box.deploy(from("Total", start).filter(f -> f.amount.equalTo(0)));
        long before = SparkEnv.get().memoryManager().storageMemoryUsed();

        var total = from("Total", start);
        for (long i = 1; i <= JOINS; i++) {
            var fees = source("Fees" + i, FeeFields.TYPE, List.of(new Fee("a", 7, i)));
            total = (byNumber
                            ? total.innerJoin(fees, f -> f.number, f -> f.number, ManyJoinsTest::added)
                            : total.innerJoin(fees, f -> f.code, f -> f.code, ManyJoinsTest::added))
                    .as(FeeFields.TYPE);
        }
        box.deploy(total);
        assertThat(SparkEnv.get().memoryManager().storageMemoryUsed() - before).isLessThan(JOINS * (16 << 20));
        assertThat(box.rows("Total")).containsExactly("a,7," + JOINS * (JOINS + 1) / 2);
    }
}
