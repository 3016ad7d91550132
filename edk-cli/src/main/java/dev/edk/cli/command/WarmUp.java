package dev.edk.cli.command;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.WorkspaceJson;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Loads on a second core what a command will need, while the first parses the command and builds its graph. It pays only where the
 * start script has unpacked the engine. A failure is dropped: the command meets the same one, and reports it.
 */
public final class WarmUp {
    private static final boolean PAYS = Boolean.getBoolean("edk.prepared");
    private static final ThreadPoolExecutor THREAD = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.DiscardPolicy());

    private WarmUp() {}

    public static void start(String... args) {
        if (args.length > 1 && args[1].equals("deploy")) {
            later(TemplateJson::warmUp);
        } else if (args.length > 1
                && (args[0].equals("query") || List.of("get", "set").contains(args[1]))) {
            later(WorkspaceJson::warmUpReading);
            later(DuckDb::warmUp);
        }
    }

    /** A first deploy reads no commit, and a later one may write none. */
    static void forDeploy(Supplier<Workspace> target) {
        later(() -> {
            if (target.get().address().local().filter(Files::notExists).isPresent()) {
                DuckDb.warmUp();
                WorkspaceJson.warmUpWriting();
            } else {
                WorkspaceJson.warmUpReading();
                DuckDb.warmUp();
            }
        });
    }

    private static void later(Runnable work) {
        if (PAYS) {
            Future<?> unused = THREAD.submit(work);
        }
    }

    /** A native library must not be loading while the process exits. */
    public static void stop(long patienceMillis) throws InterruptedException {
        THREAD.getQueue().clear();
        THREAD.shutdown();
        THREAD.awaitTermination(patienceMillis, TimeUnit.MILLISECONDS);
    }
}
