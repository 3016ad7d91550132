package dev.edk.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeekableObjectTest {
    @Test
    void aReadThatFailedIsMadeAgain(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("log");
        try (SeekableObject in = new SeekableObject(StoredObject.immutable(Address.of(file), 3))) {
            assertThatThrownBy(in::read).isInstanceOf(EdkException.class);
            Files.write(file, new byte[] {7, 8, 9});
            assertThat(in.readAllBytes()).containsExactly(7, 8, 9);
        }
    }
}
