package dev.edk.spark;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** The driver's server, as executors reach it with credentials of their own. */
record ObjectServer(Map<String, String> properties) implements Serializable {
    private static final String PREFIX = "edk.store.";

    /** A store's error on its way to the driver. The diagnostics of an {@link EdkException} do not travel. */
    static final class Failure extends IOException {
        private static final long serialVersionUID = 1;

        private final Code code;
        private final String place;
        private final String help;

        private Failure(Diagnostic problem) {
            super(problem.message());
            code = problem.code();
            place = problem.location().file();
            help = problem.help();
        }

        EdkException error() {
            return code.because("On an executor: " + getMessage())
                    .withHelp(help)
                    .at(new Location(place, 0))
                    .error();
        }
    }

    ObjectServer {
        properties = Map.copyOf(properties);
    }

    static ObjectServer in(Configuration settings) {
        return new ObjectServer(settings.getPropsWithPrefix(PREFIX));
    }

    /** Spark copies a session's settings into Hadoop's for each task. */
    void addTo(BiConsumer<String, String> settings) {
        properties.forEach((name, value) -> settings.accept(PREFIX + name, value));
    }

    <T> T request(Address address, Function<ObjectStore, T> request) throws Failure {
        try {
            return request.apply(address.store().on(properties));
        } catch (EdkException e) {
            throw new Failure(e.diagnostics().get(0));
        }
    }
}
