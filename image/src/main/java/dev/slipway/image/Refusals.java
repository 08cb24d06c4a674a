package dev.slipway.image;

import com.google.cloud.tools.jib.api.RegistryAuthenticationFailedException;
import com.google.cloud.tools.jib.api.RegistryUnauthorizedException;
import com.google.cloud.tools.jib.image.json.PlatformNotFoundInBaseImageException;
import com.google.cloud.tools.jib.image.json.UnlistedPlatformInManifestListException;
import com.google.cloud.tools.jib.registry.credentials.CredentialRetrievalException;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.util.List;
import java.util.Objects;

/** Puts what went wrong with a registry into findings. */
final class Refusals {
  private static final String LOG_IN =
      "Run `docker login`, or set %s and %s, for an account that may push there and pull the base."
          .formatted(Logins.USERNAME, Logins.PASSWORD);

  private Refusals() {}

  static Finding of(Throwable thrown, String target, String base) {
    String words = Objects.toString(thrown.getMessage(), thrown.getClass().getSimpleName());
    return switch (thrown) {
      case Failure failure -> failure.findings().getFirst();
      case RegistryUnauthorizedException e -> denied(e.getImageReference());
      case RegistryAuthenticationFailedException e ->
          denied(e.getServerUrl() + "/" + e.getImageName()).withEvidence(List.of(words));
      case CredentialRetrievalException _ ->
          Finding.error(
              "registry-login-unreadable",
              target,
              "The credential helper that Docker's config names gave no login.",
              LOG_IN);
      case PlatformNotFoundInBaseImageException _, UnlistedPlatformInManifestListException _ ->
          unfitBase(base, "is not to be had for the runtime's architecture");
      case Throwable _ when words.contains("pull image manifest") ->
          unfitBase(base, "cannot be pulled").withEvidence(words.lines().limit(3).toList());
      default ->
          Finding.error(
                  "image-push-failed",
                  target,
                  "%s could not be pushed.".formatted(target),
                  "Mend what the evidence names and push again. What has arrived is not sent twice.")
              .withEvidence(words.lines().limit(5).toList());
    };
  }

  static Finding untrusted(String registry, IOException e) {
    return Finding.error(
            "registry-untrusted",
            registry,
            registry + " speaks plain HTTP, or its certificate is not trusted.",
            "Name its CA in SSL_CERT_FILE. If it has no TLS, add --insecure.")
        .withEvidence(List.of(Reasons.of(e)));
  }

  static Finding unreachable(String registry, IOException e) {
    return Finding.error(
        "registry-unreachable",
        registry,
        "%s cannot be reached: %s.".formatted(registry, Reasons.of(e)),
        "Check its name and port, and HTTPS_PROXY. If it holds the base, --base can name a copy."
            + " If it has no TLS, add --insecure.");
  }

  static Finding socks(String host) {
    return Finding.error(
        "proxy-invalid",
        host,
        "An image cannot be pushed or pulled through a SOCKS proxy.",
        "Name an HTTP proxy, or add " + host + " to NO_PROXY.");
  }

  private static Finding denied(String image) {
    return Finding.error(
        "registry-denied", image, "The registry refuses access to " + image + ".", LOG_IN);
  }

  private static Finding unfitBase(String base, String why) {
    return Finding.error(
        "image-base-unusable",
        base,
        "The base %s %s.".formatted(base, why),
        "Name an image with glibc for that architecture in --base.");
  }
}
