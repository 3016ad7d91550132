package dev.edk.internal.workspace;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The JSON files of a workspace. */
public final class WorkspaceJson {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new Jdk8Module())
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final List<Class<?>> LOGGED = List.of(LogEntry.class, StoredStream.class);

    private WorkspaceJson() {}

    /** Jackson studies a type when it is first asked for a reader or a writer of it. */
    public static void warmUpReading() {
        LOGGED.forEach(MAPPER::readerFor);
    }

    public static void warmUpWriting() {
        LOGGED.forEach(MAPPER::writerFor);
    }

    /** The format that a manifest.json states, or 0 if it is damaged. It refuses a newer one. */
    public static int formatOf(byte[] content, Address file) {
        try {
            return formatOf(MAPPER.readTree(content), file);
        } catch (IOException e) {
            return 0;
        }
    }

    private static int formatOf(JsonNode json, Address file) {
        int version = json.path("formatVersion").asInt(0);
        if (version > Commit.FORMAT_VERSION) {
            throw Code.NEWER_FORMAT
                    .because("This workspace has format " + version + ", and this EDK reads up to "
                            + Commit.FORMAT_VERSION + ".")
                    .at(new Location(file.toString(), 0))
                    .error();
        }
        return version;
    }

    /** A whole commit, as formats 1 and 2 store it. Empty if there is no such file. */
    public static Optional<Commit> commit(Path file) {
        try {
            JsonNode json = MAPPER.readTree(Files.readAllBytes(file));
            int version = formatOf(json, Address.of(file));
            if (version < 1) {
                throw damaged(file);
            }
            if (version == 1) {
                json.path("streams").forEach(stream -> {
                    if (stream instanceof ObjectNode fields) {
                        gatherStorage(fields);
                    }
                });
            }
            return Optional.of(MAPPER.treeToValue(json, Commit.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (JsonProcessingException | CharConversionException e) {
            throw damaged(file);
        } catch (IOException e) {
            throw EdkException.io("read " + file, e);
        }
    }

    /** Format 1 has the parts of a stream's storage side by side, and an external source as a segment without files. */
    private static void gatherStorage(ObjectNode stream) {
        ObjectNode storage = stream.putObject("storage");
        JsonNode first = stream.path("segments").path(0);
        if (!stream.path("waitingFor").isEmpty()) {
            storage.put("kind", "waiting").set("sources", stream.get("waitingFor"));
        } else if (first.has("files") && first.get("files").isEmpty()) {
            storage.put("kind", "external").set("rows", first.get("rows"));
        } else {
            storage.put("kind", "files").put("content", stream.path("written").asBoolean() ? "WRITTEN" : "COMPUTED");
            storage.set("segments", stream.get("segments"));
            storage.set("partials", stream.get("partials"));
        }
        stream.remove(List.of("segments", "partials", "written", "waitingFor"));
    }

    private static EdkException damaged(Path file) {
        return Code.DAMAGED_DATA
                .because("This manifest is damaged.")
                .withHelp("Copy the newest sound file of the workspace's commits folder over manifest.json.")
                .at(new Location(file.toString(), 0))
                .error();
    }
}
