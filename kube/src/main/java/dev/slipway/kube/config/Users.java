package dev.slipway.kube.config;

import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Pem;
import dev.slipway.kube.client.Credentials;
import java.time.InstantSource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a kubeconfig's {@code user} entries. */
final class Users {
  private static final String CERTIFICATE = "client-certificate";
  private static final String KEY = "client-key";

  private Users() {}

  static Credentials credentials(Section user, Section cluster, Map<String, String> environment) {
    refuseUnsupported(user);
    Identity certificate = certificate(user);
    if (user.has("tokenFile")) {
      // Read at every call, since such files are rotated, and once now to fail early.
      Credentials rotating =
          () -> new Credentials.Proof(user.fileText("tokenFile").strip(), certificate);
      rotating.current();
      return rotating;
    }
    if (user.has("exec") && !user.has("token") && certificate == null) {
      return new PluginCredentials(
          new Plugin(user.child("exec"), cluster, environment)::run, InstantSource.system());
    }
    return new Credentials.Proof(user.text("token").strip(), certificate);
  }

  private static @Nullable Identity certificate(Section user) {
    String certificate = user.pem(CERTIFICATE, Pem::certificates);
    String key = user.pem(KEY, Pem::privateKey);
    if (certificate.isEmpty() != key.isEmpty()) {
      throw user.invalid(
          KEY,
          "The user has only one of `%s` and `%s`.".formatted(CERTIFICATE, KEY),
          "Add the other.");
    }
    return key.isEmpty() ? null : new Identity(certificate, key);
  }

  /** Ignoring any of these would mean acting as someone other than the file says. */
  private static void refuseUnsupported(Section user) {
    refuse(user, "An auth provider", "auth-provider");
    refuse(user, "Basic authentication", "username", "password");
    refuse(user, "Impersonation", "as", "as-uid", "as-groups", "as-user-extra");
  }

  private static void refuse(Section user, String what, String... fields) {
    for (String field : fields) {
      if (user.has(field)) {
        throw user.failure(
            "kubeconfig-unsupported-auth",
            field,
            "%s (`%s`) is not supported.".formatted(what, field),
            "Use a client certificate, a token or an exec credential plugin instead.");
      }
    }
  }
}
