package dev.edk.tests.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.edk.internal.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** Makes the streams' manifests look as another version of EDK might have written them. */
final class StoredManifests {
    private StoredManifests() {}

    /** Replaces text in every manifest, and corrects the checksums in the log. Some manifest must match. */
    static void edit(Workspace workspace, String regex, String replacement) throws IOException {
        ObjectMapper json = new ObjectMapper();
        boolean matched = false;
        for (var file : workspace.folder().resolve("log").toFile().listFiles()) {
            var entry = json.readTree(file);
            for (var part : entry.path("change").path("streams")) {
                Path manifest = workspace
                        .folder()
                        .resolve("manifests/" + part.get("file").asText());
                String text = Files.readString(manifest);
                String edited = text.replaceAll(regex, replacement);
                matched |= !edited.equals(text);
                CRC32C crc = new CRC32C();
                crc.update(Files.readAllBytes(Files.writeString(manifest, edited)));
                ((ObjectNode) part).put("checksum", crc.getValue());
            }
            json.writeValue(file, entry);
        }
        assertThat(matched).isTrue();
    }
}
