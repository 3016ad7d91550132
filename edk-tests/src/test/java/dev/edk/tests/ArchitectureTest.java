package dev.edk.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The direction of dependencies between packages. */
class ArchitectureTest {
    private static final List<String> LOWEST_FIRST = Stream.of(
                    "diagnostic",
                    "type",
                    "function",
                    "graph",
                    "dsl",
                    "sql",
                    "engine",
                    "duckdb",
                    "format",
                    "workspace",
                    "deploy",
                    "codegen",
                    "cli")
            .map(name -> "dev.edk." + name + "..")
            .toList();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.edk");

    private static void forbid(List<String> packages, String... others) {
        noClasses()
                .that()
                .resideInAnyPackage(packages.toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others)
                .check(CLASSES);
    }

    @Test
    void noPackageKnowsAHigherOne() {
        for (int i = 0; i + 1 < LOWEST_FIRST.size(); i++) {
            forbid(
                    List.of(LOWEST_FIRST.get(i)),
                    LOWEST_FIRST.subList(i + 1, LOWEST_FIRST.size()).toArray(String[]::new));
        }
    }

    @Test
    void graphsAndTheLoweringKnowNoDriver() {
        forbid(LOWEST_FIRST.subList(0, 7), "java.sql..", "org.duckdb..");
    }

    @Test
    void aWorkspaceKnowsNoEngine() {
        forbid(
                List.of("dev.edk.workspace.."),
                "dev.edk.engine..",
                "dev.edk.duckdb..",
                "dev.edk.format..",
                "java.sql..");
    }

    @Test
    void nothingDependsOnSpark() {
        forbid(LOWEST_FIRST, "dev.edk.spark..", "org.apache.spark..");
    }

    @Test
    void theLibraryNeverPrintsOrExits() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.edk.cli..")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(CLASSES);
    }
}
