package dev.edk.cli.command;

import dev.edk.cli.render.Terminal;
import dev.edk.codegen.TemplateLoader;
import dev.edk.internal.workspace.place.Places;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The template of a command, and its variables. */
final class TemplateOption {
    @Parameters(
            arity = "0..1",
            paramLabel = "PATH",
            description = "A .java file, a project folder or a template.json. Default: this folder.")
    Path path = Path.of(".");

    @Option(names = "--var", paramLabel = "NAME=VALUE", description = "Set a variable.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--channel",
            paramLabel = "FILE",
            description = "A properties file of variables, which --var overrides.")
    @Nullable
    Path channel;

    @Option(names = "--class", paramLabel = "NAME", description = "The template, if the sources define several.")
    @Nullable
    String className;

    TemplateLoader.Built load(Terminal terminal) {
        TemplateLoader loader = new TemplateLoader(Places.templateCache(terminal.home()));
        return channel == null
                ? loader.load(path, Optional.ofNullable(className), variables)
                : loader.load(path, Optional.ofNullable(className), channel, variables);
    }
}
