package dev.edk.tests.embedding;

import java.nio.file.Path;

/** A database of which EDK knows little but its JDBC metadata. */
class H2Test extends DatabaseCases {
    @Override
    Server start(Path folder) {
        return Server.h2(folder);
    }
}
