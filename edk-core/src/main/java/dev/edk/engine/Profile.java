package dev.edk.engine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.function.Operator;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The operators, by their names in the manifest, and the tools of {@code edk mcp} that are known. An empty optional allows all. */
public record Profile(Optional<Set<String>> operators, Optional<Set<String>> tools) {
    public static final Profile EVERYTHING = new Profile(Optional.empty(), Optional.empty());

    private record Document(
            @Nullable List<String> operators, @Nullable List<String> tools) {}

    /** Refuses the name of an operator that does not exist. */
    public Profile {
        operators = operators.map(Set::copyOf);
        tools = tools.map(Set::copyOf);
        operators.ifPresent(Profile::requireOperators);
    }

    private static void requireOperators(Set<String> names) {
        List<String> all = Operator.all().stream().map(Operator::label).toList();
        names.stream().filter(name -> !all.contains(name)).sorted().findFirst().ifPresent(name -> {
            throw Code.INVALID_USAGE
                    .because("The profile lists " + Text.quote(name) + ", and there is no such operator.")
                    .withHelp("`edk manifest`, without a profile, lists their names.")
                    .suggesting(name, all)
                    .error();
        });
    }

    /** Reads a JSON object with the lists "operators" and "tools", either of which may be left out. */
    public static Profile read(Path file) {
        try {
            Document document = new ObjectMapper()
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readValue(Files.readAllBytes(file), Document.class);
            if (document == null) {
                throw malformed();
            }
            return new Profile(names(document.operators()), names(document.tools()));
        } catch (JsonProcessingException e) {
            throw malformed()
                    .at(new Location(
                            file.toString(),
                            e.getLocation() == null ? 0 : e.getLocation().getLineNr()));
        } catch (IOException e) {
            throw EdkException.io("read " + file, e);
        } catch (EdkException e) {
            throw e.at(new Location(file.toString(), 0));
        }
    }

    private static Optional<Set<String>> names(@Nullable List<String> listed) {
        if (listed != null && listed.contains(null)) {
            throw malformed();
        }
        return Optional.ofNullable(listed).map(Set::copyOf);
    }

    private static EdkException malformed() {
        return Code.INVALID_USAGE.error(
                "A profile is a JSON object with the lists \"tools\" and \"operators\", and nothing else.",
                "Write it as in {\"operators\": [\"Count\", \"Sum\"]}.");
    }

    public boolean knowsOperator(String name) {
        return operators.map(names -> names.contains(name)).orElse(true);
    }

    public boolean knowsTool(String name) {
        return tools.map(names -> names.contains(name)).orElse(true);
    }
}
