package dev.slipway.doctor.way;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.client.Obstacle;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What was seen on the way to one API server. It holds no secret, and is stored as an exhibit.
 *
 * @param taken by this machine's clock, as ISO text
 * @param halt where the way ended; null if the server answered
 * @param login null if the server was not trusted with credentials
 * @param answer null if there was none
 */
public record Walk(
    String taken,
    Route route,
    Trust trust,
    @Nullable Halt halt,
    @Nullable Login login,
    @Nullable Answer answer) {

  /** The kind of {@link #server}. */
  public static final String SERVER = "API server";

  /**
   * Where the way leads.
   *
   * @param host "" if the settings are unusable
   * @param proxy its host and port; "" for none
   * @param addresses of the proxy, or else of the host
   */
  public record Route(String url, String host, int port, String proxy, List<String> addresses) {}

  /**
   * The server's certificate, and what it is held against.
   *
   * @param name the one that it must hold
   * @param checked false if the settings skip verification
   * @param shown the server's own first
   * @param authorities those of the settings; none for the machine's own
   * @param signer the one among them that signed the chain
   */
  public record Trust(
      String name,
      boolean checked,
      List<Paper> shown,
      List<Paper> authorities,
      @Nullable Paper signer) {}

  /** The step that failed, and the runtime's words for it. */
  public record Halt(Obstacle obstacle, String words) {}

  /**
   * The credentials, without their secrets.
   *
   * @param renewing whether a plugin or a file gives new ones
   * @param tokenExpiry what a JSON Web Token says of itself; else ""
   * @param tokenSubject likewise
   * @param foreign whether none of the server's trusted CAs signed the certificate
   * @param fault why they could not be used at all
   */
  public record Login(
      boolean renewing,
      boolean token,
      String tokenExpiry,
      String tokenSubject,
      @Nullable Paper certificate,
      boolean foreign,
      @Nullable Fault fault) {}

  /** The words of a finding. */
  public record Fault(String code, String message, String fix, List<String> evidence) {}

  /**
   * The answer to a request for {@code /api}, which every known user may read.
   *
   * @param kubernetes whether it has the form that an API server gives
   * @param words the message of a refusal by Kubernetes, or else the Server header
   * @param time the server's clock; "" if it did not tell
   * @param failedChecks those of {@code /readyz}
   */
  public record Answer(
      int status, boolean kubernetes, String words, String time, List<String> failedChecks) {}

  /** Whether the server takes this user's calls, ready or not. */
  public boolean arrived() {
    return answer != null && answer.kubernetes() && answer.status() == 200;
  }

  /** Whether other calls are worth a try. Without etcd, each would hang. */
  public boolean usable() {
    return answer != null
        && answer.kubernetes()
        && answer.status() != 401
        && answer.status() < 500
        && !answer.failedChecks().contains("etcd");
  }

  /** The error that blocks the way, if one does, and then warnings. All are of {@link #server}. */
  public List<Cause> causes(Settings settings) {
    return new Judge(this, settings).causes();
  }

  /** The error that blocks the way, for a server named by a kubeconfig. */
  public Optional<Cause> blockage() {
    return causes(Settings.KUBECONFIG).stream()
        .filter(cause -> cause.finding().isError())
        .findFirst();
  }

  public Ref server() {
    return new Ref(SERVER, "", route.url());
  }

  Instant now() {
    return Times.of(taken).orElse(Instant.EPOCH);
  }

  Cause cause(String code, String message, String fix) {
    return Cause.of(code, server(), message, fix).always();
  }
}
