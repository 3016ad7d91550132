package dev.edk.internal.sink;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.folder.Listing;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Names;
import java.nio.file.Path;
import java.util.List;

/** A sink that can be published. A deploy {@linkplain #inspect inspects} its target, and then has its {@link Delivery} prepare and publish. */
public interface Sink extends SinkDefinition {
    /** Looks at the target, refuses one that holds anyone else's work, and adds a delivery unless a stream of it waits. */
    void inspect(Inspection at);

    /** Equal for sinks of any workspace that write the same thing. */
    String target(Path base);

    @Override
    Sink with(List<Sheet> sheets, boolean exact);

    /** For the constructor of a sink. {@code several} says that it takes more than one stream. */
    static List<Sheet> checked(String name, Location at, List<Sheet> sheets, boolean several) {
        Names.check("sink", name);
        if (several ? sheets.isEmpty() : sheets.size() != 1) {
            throw Code.INVALID_ARGUMENT
                    .because("A sink writes one stream, or several to an .xlsx file.")
                    .at(at)
                    .error();
        }
        return List.copyOf(sheets);
    }

    /** A file or a folder with its links followed. */
    static Address real(Address address) {
        return address.local().map(Listing::real).map(Address::of).orElse(address);
    }

    /** For a target that the template also reads, or writes with another sink. */
    default EdkException shared(String use) {
        return Code.INVALID_ARGUMENT
                .because("Sink " + Text.quote(name()) + " writes " + path() + ", which this template also " + use + ".")
                .withHelp("Give the sink a " + (noun().equals("file") ? "path" : noun()) + " of its own.")
                .at(at())
                .error();
    }
}
