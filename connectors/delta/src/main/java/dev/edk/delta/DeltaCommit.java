package dev.edk.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Pattern;

/** Rewrites a commit's JSON in the one form that Delta Kernel takes, since other readers take more, and writers rely on that. */
final class DeltaCommit {
    static final ObjectMapper JSON = new ObjectMapper();

    /** What a URI cannot hold as it is. A colon would make a scheme of a first folder such as "at=10:00". */
    private static final Pattern UNESCAPED =
            Pattern.compile("[\\p{Cc}\\p{Z}\"#<>?\\[\\\\\\]^`{|}]|%(?!\\p{XDigit}{2})|:(?!/)");

    private DeltaCommit() {}

    /** One action on each line, with escaped paths, and with the fields that say nothing about rows and that a writer left out. */
    static byte[] normalised(InputStream commit) throws IOException {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        try (MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(commit)) {
            while (actions.hasNextValue()) {
                JsonNode action = actions.nextValue();
                for (String kind : List.of("add", "remove")) {
                    if (action.get(kind) instanceof ObjectNode file && file.has("path")) {
                        file.put("path", escaped(file.get("path").asText()));
                        file.putIfAbsent("dataChange", file.booleanNode(true));
                        file.putIfAbsent("modificationTime", file.numberNode(0));
                        file.putIfAbsent("partitionValues", file.objectNode());
                    }
                }
                if (action.get("metaData") instanceof ObjectNode metadata) {
                    metadata.withObjectProperty("configuration");
                    metadata.withArrayProperty("partitionColumns");
                }
                lines.write(JSON.writeValueAsBytes(action));
                lines.write('\n');
            }
        }
        return lines.toByteArray();
    }

    /** A path that is a URI already stays as it is, since a checkpoint may have the same. */
    private static String escaped(String path) {
        try {
            return new URI(path).toString();
        } catch (URISyntaxException e) {
            return UNESCAPED
                    .matcher(path)
                    .replaceAll(found -> URLEncoder.encode(found.group(), UTF_8).replace("+", "%20"));
        }
    }
}
