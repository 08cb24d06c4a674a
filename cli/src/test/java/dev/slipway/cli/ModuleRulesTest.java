package dev.slipway.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.slipway.core.text.Resources;
import dev.slipway.image.JavaRuntime;
import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rules of the whole product's shape. They live here because this module is built last. */
class ModuleRulesTest {
  private static final Path ROOT = Path.of(System.getProperty("slipway.root"));

  private static List<String> modules;
  private static JavaClasses product;

  @BeforeAll
  static void readTheBuild() throws IOException {
    modules =
        Pattern.compile("<module>(.+)</module>")
            .matcher(Files.readString(ROOT.resolve("pom.xml")))
            .results()
            .map(found -> found.group(1))
            .toList();
    product =
        new ClassFileImporter()
            .importPaths(modules.stream().map(ModuleRulesTest::classesOf).toList());
  }

  private static Path classesOf(String module) {
    return ROOT.resolve(module).resolve("target/classes");
  }

  private static DescribedPredicate<JavaClass> in(List<String> some) {
    return describe(
        "in " + some,
        type ->
            product.contain(type.getName())
                && some.stream()
                    .map(ModuleRulesTest::classesOf)
                    .anyMatch(Path.of(type.getSource().orElseThrow().getUri())::startsWith));
  }

  private static boolean belongsToAProgram(JavaClass type) {
    return type.getMethods().stream().anyMatch(method -> method.getName().equals("main"))
        || type.getEnclosingClass().filter(ModuleRulesTest::belongsToAProgram).isPresent();
  }

  private static boolean sleeps(JavaMethodCall call) {
    return call.getName().equals("sleep")
        && (call.getTargetOwner().isAssignableTo(Thread.class)
            || call.getTargetOwner().isEquivalentTo(TimeUnit.class));
  }

  @Test
  void aModuleUsesOnlyThoseBeforeIt() {
    for (int i = 1; i < modules.size(); i++) {
      noClasses()
          .that(in(modules.subList(0, i)))
          .should()
          .dependOnClassesThat(in(List.of(modules.get(i))))
          .check(product);
    }
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.slipway.(**)").should().beFreeOfCycles().check(product);
  }

  @Test
  void onlyTestsUseTheTestingModule() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.slipway.testing..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.slipway.testing..")
        .check(product);
  }

  /** The package and the image hold only some of the JDK's modules, while tests run on all. */
  @Test
  void theProductNeedsOnlyTheJavaThatIsShippedWithIt() {
    ModuleFinder jdk = ModuleFinder.ofSystem();
    List<String> shipped = Resources.text(JavaRuntime.class, "modules.txt").lines().toList();
    Configuration runtime = Configuration.empty().resolve(jdk, ModuleFinder.of(), shipped);
    Set<String> leftOut =
        jdk.findAll().stream()
            .map(ModuleReference::descriptor)
            .filter(module -> runtime.findModule(module.name()).isEmpty())
            .flatMap(module -> module.packages().stream())
            .collect(Collectors.toSet());
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.slipway.testing..", "dev.slipway.bench..")
        .should()
        .dependOnClassesThat(
            describe("are not in modules.txt", type -> leftOut.contains(type.getPackageName())))
        .check(product);
  }

  @Test
  void theProductNeverSleeps() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.slipway.testing..")
        .should()
        .callMethodWhere(describe("it sleeps", ModuleRulesTest::sleeps))
        .check(product);
  }

  @Test
  void onlyCommandsAndProgramsPrintOrExit() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.slipway.cli..")
        .and(describe("have no main method", type -> !belongsToAProgram(type)))
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .orShould()
        .callMethod(System.class, "exit", int.class)
        .check(product);
  }

  @Test
  void decisionsAreMadeWithoutAServer() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.slipway.fleet.place..",
            "dev.slipway.fleet.claim..",
            "dev.slipway.fleet.kinds..",
            "dev.slipway.fleet.override..",
            "dev.slipway.fleet.render..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.slipway.kube.client..")
        .allowEmptyShould(true)
        .check(product);
  }
}
