package dev.edk.tests.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.edk.internal.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;

/** Makes the streams' manifests look as another version of EDK might have written them. */
final class StoredManifests {
    private StoredManifests() {}

    /** Replaces text in every manifest. Some manifest must match. */
    static void edit(Workspace workspace, String regex, String replacement) throws IOException {
        boolean matched = false;
        for (var file : workspace
                .address()
                .local()
                .orElseThrow()
                .resolve("manifests")
                .toFile()
                .listFiles()) {
            String text = Files.readString(file.toPath());
            String edited = text.replaceAll(regex, replacement);
            matched |= !edited.equals(text);
            Files.writeString(file.toPath(), edited);
        }
        assertThat(matched).isTrue();
        correctChecksums(workspace.address().local().orElseThrow());
    }

    /** Gives each manifest and note in the log the checksum of what its file holds now. */
    static void correctChecksums(Path workspace) throws IOException {
        ObjectMapper json = new ObjectMapper();
        for (var file : workspace.resolve("log").toFile().listFiles()) {
            var entry = json.readTree(file);
            for (var parts : List.of(entry.path("change").path("streams"), entry.path("notes"))) {
                for (var part : parts) {
                    Path manifest =
                            workspace.resolve("manifests/" + part.get("file").asText());
                    if (Files.exists(manifest)) {
                        CRC32C crc = new CRC32C();
                        crc.update(Files.readAllBytes(manifest));
                        ((ObjectNode) part).put("checksum", crc.getValue());
                    }
                }
            }
            json.writeValue(file, entry);
        }
    }
}
