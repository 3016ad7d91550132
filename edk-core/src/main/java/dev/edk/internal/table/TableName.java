package dev.edk.internal.table;

import dev.edk.diagnostic.Code;
import dev.edk.internal.store.Address;
import dev.edk.internal.text.Text;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** An Iceberg or a Delta table. {@code name} is its location, or with a catalog its namespace and name, joined by dots. */
public record TableName(Format format, String name, Optional<RestCatalog> catalog) {
    /** A table format. */
    public enum Format {
        ICEBERG("Iceberg"),
        DELTA("Delta");

        private final String label;

        Format(String label) {
            this.label = label;
        }

        /** The name of its connector, and of its source's method. */
        public String method() {
            return label.toLowerCase(Locale.ROOT);
        }

        public String label() {
            return label;
        }
    }

    public TableName {
        if (catalog.isPresent() && !name.matches("[^./]+(\\.[^./]+)+")) {
            throw Code.INVALID_ARGUMENT.error(
                    Text.quote(name) + " is not the name of a table in a catalog.",
                    "Give its namespace and its name, as in \"sales.orders\".");
        }
        Address.checked(name);
    }

    /** Empty for a table of a catalog. */
    public Optional<Address> location(Path base) {
        return catalog.isPresent() ? Optional.empty() : Optional.of(Address.of(base, name));
    }

    /** The same for every spelling of a location. */
    public String absolute(Path base) {
        return catalog.map(in -> name + " of " + in.uri().replaceFirst("/+$", "")
                        + Optional.ofNullable(in.properties().get("warehouse"))
                                .map(warehouse -> " (" + warehouse + ")")
                                .orElse(""))
                .orElseGet(() -> Address.of(base, name).text());
    }

    @Override
    public String toString() {
        return format.label + " table " + name
                + catalog.map(in -> " of " + in.uri()).orElse("");
    }
}
