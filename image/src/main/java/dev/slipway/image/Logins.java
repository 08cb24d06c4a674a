package dev.slipway.image;

import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.RegistryImage;
import com.google.cloud.tools.jib.frontend.CredentialRetrieverFactory;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.nio.file.Path;
import java.util.Map;

/** Finds the login for a registry: the environment's, else the one in Docker's config. */
record Logins(Map<String, String> environment, String targetRegistry) {
  static final String USERNAME = "SLIPWAY_REGISTRY_USERNAME";
  static final String PASSWORD = "SLIPWAY_REGISTRY_PASSWORD";

  RegistryImage attachedTo(ImageReference name) {
    RegistryImage image = RegistryImage.named(name);
    if (value(USERNAME).isEmpty() != value(PASSWORD).isEmpty()) {
      throw new Failure(
          Finding.error(
              "registry-login-unreadable",
              USERNAME,
              "Only one of %s and %s is set.".formatted(USERNAME, PASSWORD),
              "Set both, or neither."));
    }
    // The base may lie with a stranger, who must not be shown this login.
    if (!value(USERNAME).isEmpty() && name.getRegistry().equals(targetRegistry)) {
      return image.addCredential(value(USERNAME), value(PASSWORD));
    }
    return image.addCredentialRetriever(
        CredentialRetrieverFactory.forImage(name, _ -> {}, environment)
            .dockerConfig(dockerFolder().resolve("config.json")));
  }

  private Path dockerFolder() {
    return value("DOCKER_CONFIG").isEmpty()
        ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".docker")
        : Path.of(value("DOCKER_CONFIG"));
  }

  private String value(String variable) {
    return environment.getOrDefault(variable, "");
  }

  /** Without the environment. */
  @Override
  public String toString() {
    return "Logins";
  }
}
