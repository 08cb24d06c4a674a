package dev.slipway.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cli.manual.Bytecode.Site;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** docs/codes.md against every text that can become a finding's code. */
class CodesTest {
  private static final String FINDING = Type.getInternalName(Finding.class);

  /** Where a code is read back that another finding, or the catalogue, has given. */
  private static final Map<String, String> READ_BACK =
      Map.of(
          "dev/slipway/fleet/admit/Denial", "reason",
          "dev/slipway/components/catalogue/Resolver", "code");

  @Test
  void thePageHasEveryCodeOnceAndNoOther() throws Exception {
    Map<String, String> emitted = new TreeMap<>();
    Bytecode product = new Bytecode(productClasses());
    Texts texts = new Texts(product, CodesTest::readsBack);
    product.methodsOf(FINDING).stream()
        .filter(method -> method.code().name.equals("<init>"))
        .flatMap(constructor -> texts.givenTo(constructor, 1).stream())
        .forEach(code -> emitted.put(code.value(), code.origin().toString()));
    catalogueCodes().forEach(code -> emitted.put(code, "the catalogue"));
    // A part in capitals, as in FIELD-not-built, is made when the program runs.
    List<String> documented =
        Page.at("docs/codes.md").rowsUnder("Code").stream()
            .map(row -> Page.textOf(row.getFirstChild()).replaceAll("[A-Z]+", Texts.UNKNOWN))
            .toList();

    assertThat(documented.stream().filter(code -> !emitted.containsKey(code)))
        .as("rows whose code nothing reports")
        .isEmpty();
    assertThat(documented).doesNotHaveDuplicates();
    documented.forEach(emitted::remove);
    assertThat(emitted)
        .as("codes without a row, and where they are from (* cannot be traced)")
        .isEmpty();
  }

  @Test
  void everyRowHasAMeaning() {
    assertThat(Page.at("docs/codes.md").rowsUnder("Code"))
        .isNotEmpty()
        .allSatisfy(
            row -> assertThat(Page.textOf(row.getLastChild())).as(Page.textOf(row)).contains(" "));
  }

  private static boolean readsBack(Site site) {
    return site.instruction() instanceof MethodInsnNode call
        && call.name.equals(
            call.owner.equals(FINDING) ? "code" : READ_BACK.get(site.method().owner().name));
  }

  private static List<String> catalogueCodes() throws IOException {
    try (Stream<Path> files =
        Files.list(
            Page.ROOT.resolve("components/src/main/resources/dev/slipway/components/catalogue"))) {
      return files
          .filter(file -> file.toString().endsWith(".yaml"))
          .flatMap(file -> Json.items(Yaml.parse(Yaml.text(file)).path("findings")))
          .map(finding -> Json.text(finding.path("code")))
          .toList();
    }
  }

  /** From the class path, where a module is a folder or a jar. */
  private static List<byte[]> productClasses() throws Exception {
    List<byte[]> classes = new ArrayList<>();
    for (URL place :
        Collections.list(CodesTest.class.getClassLoader().getResources("dev/slipway"))) {
      URI uri = place.toURI();
      try (FileSystem _ =
              uri.getScheme().equals("jar") ? FileSystems.newFileSystem(uri, Map.of()) : null;
          Stream<Path> files = Files.walk(Path.of(uri))) {
        if (Stream.of("testing", "cli/manual")
            .map(Path.of(uri)::resolve)
            .noneMatch(Files::exists)) {
          for (Path file : files.filter(it -> it.toString().endsWith(".class")).toList()) {
            classes.add(Files.readAllBytes(file));
          }
        }
      }
    }
    return classes;
  }
}
