package dev.edk.spark;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.engine.QueryFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.slf4j.LoggerFactory;

/** Turns whatever Spark throws, checked or not, into a diagnostic without stack traces or SQL. */
final class SparkErrors {
    private SparkErrors() {}

    static <T> T guarded(Path log, Callable<T> work) {
        try {
            return work.call();
        } catch (EdkException e) {
            throw e;
        } catch (Exception | StackOverflowError | OutOfMemoryError e) {
            LoggerFactory.getLogger(SparkEngine.class).warn("A query failed", e);
            throw translate(e, log);
        }
    }

    private static EdkException translate(Throwable thrown, Path log) {
        List<Throwable> causes =
                Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).toList();
        for (Throwable cause : causes) {
            if (cause instanceof ObjectServer.Failure failure) {
                return failure.error();
            }
        }
        Throwable root = causes.get(causes.size() - 1);
        String message = Objects.toString(root.getMessage(), root.toString())
                .strip()
                .lines()
                .findFirst()
                .orElse("");
        boolean outOfMemory = causes.stream().anyMatch(OutOfMemoryError.class::isInstance);
        Code code = outOfMemory
                ? Code.OUT_OF_MEMORY
                : message.contains("No space left") ? Code.IO_FAILURE : Code.ENGINE_FAILURE;
        String help = outOfMemory
                ? "Give Spark more memory: EDK_JAVA_OPTS=-Xmx8g here, or --conf spark.executor.memory=8g on a cluster."
                : "Spark's log is " + log + ".";
        EdkException error = new QueryFailure(
                outOfMemory ? QueryFailure.Kind.OUT_OF_MEMORY : kind(causes),
                code.because("Spark: " + message).withHelp(help));
        error.initCause(thrown);
        return error;
    }

    /** Class 22 of SQLSTATE is for faults in the data, and class 42 for faults in the SQL. */
    private static QueryFailure.Kind kind(List<Throwable> causes) {
        if (causes.get(causes.size() - 1) instanceof ArithmeticException
                || causes.stream().anyMatch(cause -> hasState(cause, "22"))) {
            return QueryFailure.Kind.BAD_VALUE;
        }
        return causes.get(0) instanceof AnalysisException failed
                        && hasState(failed, "42")
                        && !"PATH_NOT_FOUND".equals(failed.getCondition())
                ? QueryFailure.Kind.INVALID_QUERY
                : QueryFailure.Kind.OTHER;
    }

    private static boolean hasState(Throwable failure, String stateClass) {
        return failure instanceof SparkThrowable known
                && String.valueOf(known.getSqlState()).startsWith(stateClass);
    }
}
