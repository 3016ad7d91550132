package dev.edk.spark;

import java.nio.file.Path;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.DefaultConfiguration;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;

/** Sends Spark's log to a file, unless the program around it has set up logging of its own. */
final class SparkLog {
    private static final String NAME = "edk";

    private SparkLog() {}

    static synchronized void toFile(Path log) {
        if (!(LogManager.getContext(false) instanceof LoggerContext context)
                || !(context.getConfiguration() instanceof DefaultConfiguration
                        || NAME.equals(context.getConfiguration().getName()))) {
            return;
        }
        var builder = ConfigurationBuilderFactory.newConfigurationBuilder()
                .setConfigurationName(NAME)
                .setShutdownHook("disable");
        // The doubled dollar keeps a path from being read as a look-up.
        builder.add(builder.newAppender("file", "File")
                .addAttribute("fileName", log.toString().replace("${", "$${"))
                .addAttribute("append", false)
                .add(builder.newLayout("PatternLayout").addAttribute("pattern", "%d{ISO8601} %p %c{1}: %m%n%ex{20}")));
        builder.add(builder.newRootLogger(Level.WARN).add(builder.newAppenderRef("file")));
        Configurator.reconfigure(builder.build());
    }
}
