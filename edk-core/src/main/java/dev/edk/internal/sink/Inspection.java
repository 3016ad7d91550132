package dev.edk.internal.sink;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.ProtectedPaths;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Sha256;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The context in which sinks inspect their targets. They add to {@code deliveries}, {@code claimed} and {@code messages}. A stream that
 * waits or is stale is not among the {@code fingerprints}. {@code versions} has the last commit's version of a stream, if its rows can be compared with the next.
 */
public record Inspection(
        Observation command,
        Publications publications,
        Map<String, String> fingerprints,
        Function<String, Optional<String>> versions,
        Function<SinkDefinition.Sheet, Map<String, String>> descriptions,
        Map<Object, Delivery> deliveries,
        Set<Address> claimed,
        List<Message> messages) {
    /** Refuses a file that a source reads, or that lies in the workspace. */
    public void refuseProtected(Address file) {
        ProtectedPaths.refuseSource(file, command.graph(), command.base());
        ProtectedPaths.refuseWorkspace(file, command.workspace().address());
    }

    /** Refuses a target that another sink has. */
    public void claim(Sink sink, Address target) {
        if (!claimed.add(target)) {
            throw sink.shared("writes");
        }
    }

    /** The hash of all that belongs in a target, with the descriptions that it carries. Empty while one of its streams waits. */
    public Optional<String> fingerprint(Sink sink, String target, Map<String, String> carried) {
        List<String> parts = new ArrayList<>(List.of(GraphJson.canonical(sink)));
        for (SinkDefinition.Sheet sheet : sink.sheets()) {
            Optional<String> stream = Optional.ofNullable(fingerprints.get(sheet.stream()));
            if (stream.isEmpty()) {
                publications
                        .last(target)
                        .ifPresent(last -> messages.add(new Message(
                                Level.LOG,
                                Code.LOGGED
                                        .because("Sink " + Text.quote(sink.name()) + " waits for " + sheet.stream()
                                                + ", so " + sink.path() + " still holds what was last published.")
                                        .at(sink.at()))));
                return stream;
            }
            parts.add(stream.get());
        }
        carried.forEach((column, text) -> parts.addAll(List.of(column, text)));
        return Optional.of(Sha256.of(parts));
    }
}
