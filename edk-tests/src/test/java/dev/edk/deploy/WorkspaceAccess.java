package dev.edk.deploy;

import dev.edk.engine.Settings;
import dev.edk.internal.workspace.Disk;
import dev.edk.internal.workspace.Workspace;
import java.nio.file.Path;

/** Reaches the workspace behind the library, which the API does not show. */
public final class WorkspaceAccess {
    private WorkspaceAccess() {}

    public static Edk open(Path folder, Disk disk) {
        return new Edk(new Workspace(folder, disk), Settings.defaults());
    }

    public static Workspace of(Edk edk) {
        return edk.workspace();
    }
}
