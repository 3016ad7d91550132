package embedding;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReorderTest {
    @Test
    void listsTheShelvesBelowTheWrittenValue(@TempDir Path folder) {
        assertThat(Reorder.below(20, folder)).containsExactly("tea", "jam");
        assertThat(Reorder.below(3, folder)).isEmpty();
    }
}
