package dev.edk.internal.connector;

/** A service of an optional module. The core declares a subtype for each kind, and a module lists its class under that in META-INF/services. */
public interface Connector {
    /** The module is edk-NAME, and lies in connectors/NAME. */
    String name();
}
