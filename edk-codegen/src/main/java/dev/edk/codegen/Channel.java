package dev.edk.codegen;

import dev.edk.diagnostic.Code;
import dev.edk.internal.format.text.TextFile;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A properties file of a template's variables. */
public final class Channel {
    private Channel() {}

    public static Map<String, String> read(Path file) {
        TextFile text = new TextFile(file, file.toString(), Optional.empty());
        Properties properties = new Properties();
        try (Reader in = text.open()) {
            properties.load(in);
        } catch (NoSuchFileException e) {
            throw Code.INVALID_USAGE.error(
                    "There is no channel file " + file + ".", "Correct the path, which starts at the current folder.");
        } catch (CharacterCodingException e) {
            throw text.explain(e).map(each -> each.withHelp("Save it as UTF-8."));
        } catch (IOException e) {
            throw text.explain(e);
        } catch (IllegalArgumentException e) {
            throw Code.INVALID_VARIABLE
                    .because("A backslash and a u start an escape, and four hexadecimal digits must follow.")
                    .withHelp("Write a backslash as two.")
                    .at(text.line(0))
                    .error();
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> properties.getProperty(name).strip(), (a, b) -> a, TreeMap::new));
    }
}
