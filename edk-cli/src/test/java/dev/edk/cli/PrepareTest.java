package dev.edk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrepareTest {
    /** The start script would hide a failure, and every start would be slow. */
    @Test
    void theRehearsalSucceedsAndLeavesNothing(@TempDir Path folder) throws IOException {
        Prepare.main(new String[] {"rehearse", folder.resolve("rehearsal").toString()});
        assertThat(folder).isEmptyDirectory();
    }
}
