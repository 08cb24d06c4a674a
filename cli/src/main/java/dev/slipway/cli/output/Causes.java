package dev.slipway.cli.output;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import dev.slipway.kube.client.ApiException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.List;

/** Puts whatever ended a command into findings. */
public final class Causes {
  private Causes() {}

  public static List<Finding> of(Throwable thrown, String command) {
    return switch (thrown) {
      case Failure failure -> failure.findings();
      case ApiException refusal -> List.of(ofApi(refusal));
      case UncheckedIOException e when e.getCause() != null -> of(e.getCause(), command);
      case FileSystemException e -> List.of(ofFile(e));
      case InterruptedException _ ->
          List.of(
              Finding.error(
                  "interrupted",
                  command,
                  "The command was interrupted.",
                  "Run it again; that is always safe."));
      default ->
          List.of(
              Finding.error(
                  "internal-error",
                  command,
                  Text.sentence("Slipway did not expect this: " + thrown),
                  "Run the command again. If it fails the same way, report it with the log."));
    };
  }

  private static Finding ofApi(ApiException e) {
    String message = Text.sentence(e.getMessage());
    String subject = "API server";
    return switch (e.status()) {
      case 0 ->
          Finding.error(
              "api-unreachable",
              subject,
              message,
              "Check that the server runs and that the kubeconfig is current. `slipway up` starts the local fleet.");
      case 401 ->
          Finding.error(
              "api-unauthorized",
              subject,
              "The server does not accept the credentials.",
              "Renew the credentials in the kubeconfig.");
      case 403 ->
          Finding.error(
              "api-forbidden", subject, message, "Use credentials that have this permission.");
      default ->
          Finding.error(
              "api-refused",
              subject,
              message,
              "Mend what the server names, then run the command again.");
    };
  }

  private static Finding ofFile(FileSystemException e) {

    return Finding.error(
        "file-unusable",
        String.valueOf(e.getFile()),
        Text.sentence("This path cannot be used: " + Reasons.of(e)),
        "Check the path, its permissions and the free space, then run the command again.");
  }
}
