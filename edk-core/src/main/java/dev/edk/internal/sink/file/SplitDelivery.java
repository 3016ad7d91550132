package dev.edk.internal.sink.file;

import dev.edk.diagnostic.Code;
import dev.edk.internal.export.SplitRows;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.sink.Delivery;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.sink.Sink;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Sha256;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file for each value of some columns. It writes those whose rows have changed, and deletes its own whose value is gone. */
final class SplitDelivery implements Delivery {
    private final FileSink sink;
    private final PathPattern pattern;
    private final Map<String, String> descriptions;
    private final Inspection at;
    private final Publications publications;
    private final Publications.Target target;
    private final List<String> before;
    private final boolean due;
    private final List<String> files = new ArrayList<>();
    private final List<Delivery> written = new ArrayList<>();
    private final List<Publications.Target> gone = new ArrayList<>();

    SplitDelivery(
            FileSink sink,
            PathPattern pattern,
            Map<String, String> descriptions,
            Inspection at,
            String name,
            String fingerprint) {
        this.sink = sink;
        this.pattern = pattern;
        this.descriptions = descriptions;
        this.at = at;
        publications = at.publications();
        target = new Publications.Target(sink, name, name, Optional.empty(), fingerprint);
        before = publications.last(name).flatMap(Publications.Published::files).orElse(List.of());
        due = isOutdated(name, fingerprint) || before.stream().map(Address::new).anyMatch(SplitDelivery::isMissing);
    }

    private boolean isOutdated(String name, String fingerprint) {
        return publications.overwrites()
                || publications
                        .last(name)
                        .filter(last -> last.fingerprint().equals(fingerprint))
                        .isEmpty();
    }

    /** A store is not asked, since it charges for each request. */
    private static boolean isMissing(Address file) {
        return file.local().filter(path -> !Files.exists(path)).isPresent();
    }

    @Override
    public List<Publications.Target> due() {
        return due ? List.of(target) : List.of();
    }

    @Override
    public void prepare(Content content) {
        Map.Entry<String, StreamRows> sheet = content.of(sink).get(0);
        SplitRows rows = new SplitRows(sheet.getValue(), pattern.columns());
        Map<String, List<@Nullable String>> owners = new HashMap<>();
        String definition = GraphJson.canonical(sink);
        String columns = sheet.getValue().flatFields().toString();
        String described = new TreeMap<>(descriptions).toString();
        rows.hashes().forEach((values, hash) -> {
            Address file = Address.of(at.command().base(), pattern.filled(values));
            refuseConfusion(owners, file, values);
            files.add(file.text());
            String fingerprint = Sha256.of(definition, columns, described, hash);
            if (isOutdated(file.text(), fingerprint) || isMissing(file)) {
                sink.claim(at, file);
                OneFile one = sink.delivery(at, descriptions, file, fingerprint);
                if (!one.due().isEmpty()) {
                    written.add(one);
                    one.prepareFrom(any -> List.of(Map.entry(sheet.getKey(), rows.of(values))));
                }
            }
        });
        Set<String> kept = Set.copyOf(files);
        before.stream().filter(file -> !kept.contains(file)).forEach(file -> {
            gone.add(new Publications.Target(sink, file, file, stateOf(new Address(file)), ""));
            publications.requireOwn(gone.get(gone.size() - 1));
        });
        publications.list(
                target.name(),
                "",
                Stream.concat(before.stream(), files.stream()).distinct().toList());
    }

    private void refuseConfusion(
            Map<String, List<@Nullable String>> owners, Address file, List<@Nullable String> values) {
        List<@Nullable String> other = owners.put(PathPattern.folded(file.text()), values);
        if (other != null) {
            throw Code.DUPLICATE_KEY.error(
                    "Sink " + Text.quote(sink.name()) + " has the values " + Text.printable(other + " and " + values)
                            + ", which a file system may take for one file, " + file + ".",
                    "Make the values differ in more than case or accents' encoding, or part the columns in the path by a slash.");
        }
    }

    private static Optional<String> stateOf(Address file) {
        return file.isRemote()
                ? file.store().find(file).map(StoredObject::fingerprint)
                : FileDelivery.state(file.local().orElseThrow());
    }

    @Override
    public void publish() {
        for (Publications.Target each : gone) {
            Address file = new Address(each.name());
            // Its value may have moved to another sink of the same folder.
            if (!at.claimed().contains(Sink.real(file))) {
                each.requireStill(stateOf(file));
                file.store().delete(file);
                publications.forget(each.name());
            }
        }
        written.forEach(Delivery::publish);
        publications.list(target.name(), target.fingerprint(), files);
    }

    @Override
    public void close() {
        written.forEach(Delivery::close);
    }
}
