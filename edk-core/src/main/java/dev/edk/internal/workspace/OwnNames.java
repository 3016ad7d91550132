package dev.edk.internal.workspace;

import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Manifests;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** The names that EDK makes in a workspace. Nothing else there is ever deleted. */
public final class OwnNames {
    public static final String UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    public static final String SCRATCH = "scratch";
    public static final String SPILL = "spill";

    /** The folder of the commits, and the notes, of formats 1 and 2. */
    public static final String OLD_COMMITS = "commits";

    public static final List<String> OLD_NOTES =
            List.of("published", "failure", "failed-rows", "file-hashes", "unique-keys");

    /** In a bucket, this says that entries below its number may have been swept. */
    public static final Pattern BOUNDARY = Pattern.compile("swept-([0-9]{1,18})\\.txt");

    /** In a bucket, this is there from the start of a deletion to its end. */
    public static final String DELETING = "edk-deleting.txt";

    private static final Pattern TOP =
            Pattern.compile("lock|pins|unswept|engine\\.log|(staging|reached|lost)\\.txt|(manifest|"
                    + String.join("|", OLD_NOTES) + ")\\.json|" + BOUNDARY + "|" + Pattern.quote(DELETING));

    private static final Map<String, Pattern> WITHIN = Map.of(
            DataFolder.NAME,
            Pattern.compile(UUID + "\\.(parquet|json|figures)"),
            CommitLog.FOLDER,
            CommitLog.ENTRY,
            Manifests.FOLDER,
            Pattern.compile(UUID + "\\.json"),
            OLD_COMMITS,
            CommitLog.ENTRY,
            SPILL,
            Pattern.compile("[0-9]{1,18}"),
            SCRATCH,
            Pattern.compile("[0-9]+(\\.jsonl)?|edk-[0-9]+\\.lines|" + UUID
                    + "/(condition|seen|in-[0-9]+\\.parquet|out-[0-9]+/" + UUID + "\\.parquet)"));

    private OwnNames() {}

    public static boolean isFolder(String name) {
        return WITHIN.containsKey(name);
    }

    /** Of a path within the workspace, with slashes. */
    public static boolean has(String path) {
        String[] parts = path.split("/", 2);
        Pattern names = parts.length == 1 ? TOP : WITHIN.get(parts[0]);
        return names != null && names.matcher(parts[parts.length - 1]).matches();
    }
}
