package dev.slipway.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PublisherTest {
  private static final String RELEASE =
      "OS_NAME=\"Linux\"\nOS_ARCH=\"aarch64\"\nJAVA_VERSION=\"25.0.1\"\nLIBC=\"gnu\"\n";

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private LoopbackRegistry registry;

  @BeforeEach
  void start() throws IOException {
    registry = new LoopbackRegistry();
    environment.put("HOME", folder.toString());
    environment.put("SSL_CERT_FILE", write("ca", registry.authority.certificatePem()).toString());
    environment.put(Logins.USERNAME, LoopbackRegistry.USER);
    environment.put(Logins.PASSWORD, LoopbackRegistry.PASSWORD);
  }

  @AfterEach
  void stop() {
    registry.close();
  }

  @Test
  void theImageRunsTheProgramAsAnOrdinaryUser() throws Exception {
    String pushed = publisher("scratch").push(contents("one"));

    byte[] stored = registry.manifests.get("1.0");
    assertThat(pushed).isEqualTo(registry.host() + "/slipway:1.0@sha256:" + Sha256.of(stored));
    JsonNode manifest = Json.parse(stored);
    JsonNode image = Json.parse(registry.blobs.get(Json.text(manifest.at("/config/digest"))));
    assertThat(Json.text(image.path("architecture"))).isEqualTo("arm64");
    assertThat(Json.text(image.at("/config/User"))).isEqualTo("65532:65532");
    assertThat(Json.strings(image.at("/config/Env"))).contains("SLIPWAY_BINARIES=/opt/slipway/bin");
    assertThat(Json.strings(image.at("/config/Entrypoint")))
        .startsWith("/opt/slipway/java/bin/java")
        .endsWith(
            "/opt/slipway/classes/0:/opt/slipway/lib/other.jar:/opt/slipway/lib/slipway-core.jar",
            "a.Main");
    assertThat(filesOf(manifest))
        .containsExactly(
            "755 opt/slipway/java/bin/java",
            "644 opt/slipway/java/release",
            "755 opt/slipway/bin/helm",
            "644 opt/slipway/lib/other.jar",
            "644 opt/slipway/classes/0/a/Main.class",
            "644 opt/slipway/lib/slipway-core.jar");
  }

  @Test
  void theSameFilesFromElsewhereUploadNothing() throws Exception {
    String first = publisher("scratch").push(contents("one"));
    int uploads = registry.uploads.get();
    environment.put("XDG_CACHE_HOME", folder.resolve("another-cache").toString());

    assertThat(publisher("scratch").push(contents("two"))).isEqualTo(first);
    assertThat(registry.uploads).hasValue(uploads);
  }

  @Test
  void dockersLoginServesTheBaseAndTheTarget() throws Exception {
    environment.keySet().removeAll(List.of(Logins.USERNAME, Logins.PASSWORD));
    byte[] login = (LoopbackRegistry.USER + ":" + LoopbackRegistry.PASSWORD).getBytes(UTF_8);
    write(
        ".docker/config.json",
        "{\"auths\": {\"%s\": {\"auth\": \"%s\"}}}"
            .formatted(registry.host(), Base64.getEncoder().encodeToString(login)));
    publisher("scratch").push(contents("one"));

    publisher(registry.host() + "/slipway:1.0").push(contents("one"));

    assertThat(Json.parse(registry.manifests.get("1.0")).path("layers")).hasSize(8);
  }

  @Test
  void whatGoesWrongIsNamed() throws IOException {
    Contents contents = contents("one");
    assertFails(
        () -> publisher(registry.host() + "/absent:1").push(contents), "image-base-unusable");

    environment.put(Logins.PASSWORD, "not-the-password");
    assertFails(() -> publisher("scratch").push(contents), "registry-denied");

    publisher("scratch").checkRegistries();
    environment.remove("SSL_CERT_FILE");
    assertFails(() -> publisher("scratch").checkRegistries(), "registry-untrusted");
  }

  @ParameterizedTest
  @CsvSource({
    "r.example, r.example/slipway:1.0",
    "localhost:5000/, localhost:5000/slipway:1.0",
    "r:5000/a/b, r:5000/a/b:1.0",
    "r.example/a:2, r.example/a:2"
  })
  void theNameAndTheTagHaveDefaults(String given, String meant) {
    assertThat(ImageNames.target(given, "1.0")).hasToString(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "me/slipway",
        "https://r.example",
        "r.example/A",
        "me:not-the-password@r.example"
      })
  void otherNamesAreRefused(String given) {
    assertFails(() -> ImageNames.target(given, "1.0"), "image-name-invalid");
  }

  @ParameterizedTest
  @CsvSource({"Linux, Darwin", "gnu, musl", "25.0.1, 21.0.4", "aarch64, s390x"})
  void aRuntimeThatWouldNotStartIsRefused(String fit, String unfit) throws IOException {
    write("jre/bin/java", "");
    write("jre/release", RELEASE.replace(fit, unfit));
    assertFails(() -> JavaRuntime.at(folder.resolve("jre")), "jdk-unfit");
  }

  private static void assertFails(ThrowingCallable call, String code) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            Failure.class,
            failure -> {
              assertThat(failure.findings()).extracting(Finding::code).containsExactly(code);
              assertThat(failure.findings().toString()).doesNotContain("not-the-password");
            });
  }

  private Publisher publisher(String base) {
    return new Publisher(environment, registry.host(), "1.0", base, false);
  }

  private Contents contents(String in) throws IOException {
    write(in + "/jre/release", RELEASE);
    write(in + "/jre/bin/java", "java");
    write(in + "/jre/jmods/java.base.jmod", "only for linking");
    write(in + "/classes/a/Main.class", "main");
    return new Contents(
        JavaRuntime.at(folder.resolve(in + "/jre")),
        write(in + "/helm", "helm"),
        List.of(
            write(in + "/slipway-core.jar", "ours"),
            folder.resolve(in + "/classes"),
            folder.resolve(in + "/absent"),
            write(in + "/other.jar", "theirs")),
        "a.Main");
  }

  private List<String> filesOf(JsonNode manifest) throws IOException {
    List<String> files = new ArrayList<>();
    for (JsonNode layer : manifest.path("layers")) {
      byte[] packed = registry.blobs.get(Json.text(layer.path("digest")));
      try (var tar =
          new TarArchiveInputStream(new GZIPInputStream(new ByteArrayInputStream(packed)))) {
        for (TarArchiveEntry it = tar.getNextEntry(); it != null; it = tar.getNextEntry()) {
          if (it.isFile()) {
            files.add(Integer.toOctalString(it.getMode() % 512) + " " + it.getName());
          }
        }
      }
    }
    return files;
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }
}
