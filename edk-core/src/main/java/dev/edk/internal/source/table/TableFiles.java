package dev.edk.internal.source.table;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.TableAccess;
import dev.edk.type.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;

/**
 * What a workspace keeps of the files of a snapshot that are read in place, by their paths within the table. With it a reader needs
 * neither the table's library nor its catalog. A file that is not here was copied.
 */
public record TableFiles(List<Form> forms, Map<String, Entry> files) {
    private static final ObjectMapper JSON =
            JsonMapper.builder().addModule(new Jdk8Module()).build();

    /** What files that one scan reads have in common: a hash of their schema, and what they call each declared column that they hold. */
    record Form(String schema, Map<String, Field> columns) {}

    /** {@code constants} has the text of the declared columns that the file does not hold, unless they are null. */
    record Entry(String address, long size, int form, Map<String, String> constants) {
        StoredObject object() {
            return StoredObject.immutable(new Address(address), size);
        }
    }

    static TableFiles read(Path file) {
        try {
            return JSON.readValue(file.toFile(), TableFiles.class);
        } catch (IOException e) {
            throw EdkException.io("read " + file, e);
        }
    }

    byte[] bytes() {
        return Uncheck.get(() -> JSON.writeValueAsBytes(this));
    }

    /** Refuses a local file that has gone. A store says so itself when the object is read. */
    static StoredObject present(StoredObject object) {
        if (object.address().local().filter(file -> !Files.isRegularFile(file)).isPresent()) {
            throw TableAccess.gone(object.address().text());
        }
        return object;
    }
}
