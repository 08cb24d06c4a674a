package dev.slipway.ssh;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Secret;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Completes logins from {@code ~/.ssh/config} and the defaults. What a login sets comes first. */
final class Routes {
  private static final int MOST_HOPS = 8;
  private static final Pattern JUMP =
      Pattern.compile("(?:ssh://)?(?:(.+)@)?(?:\\[(.+)]|([^:@\\[\\]]+))(?::(\\d{1,5}))?");

  private final Path home;
  private final String localUser;

  Routes(Path home, String localUser) {
    this.home = home;
    this.localUser = localUser;
  }

  Route to(String host, Login login) {
    return resolve(host, login, "root", List.of(), 0);
  }

  /** The address that a name stands for. */
  String addressOf(String alias) {
    return SshConfig.read(home, alias, "", localUser).hostName();
  }

  /** The jumps, if there are any, lead to this login in place of those configured for it. */
  private Route resolve(
      String host, Login login, String defaultUser, List<String> jumps, int hops) {
    if (hops > MOST_HOPS) {
      throw invalid(
          host,
          "The bastions of %s lead in a circle.".formatted(host),
          "Set \"ProxyJump none\" for the bastion itself, at the top of ~/.ssh/config.");
    }
    SshConfig config = SshConfig.read(home, login.address(), login.user(), localUser);
    String address = config.hostName();
    String user = login.user().isEmpty() ? config.first("user").orElse(defaultUser) : login.user();
    int port =
        port(host, login.port() == 0 ? config.first("port").orElse("22") : "" + login.port());
    Map<String, String> tokens =
        Map.of(
            "%",
            "%",
            "d",
            home.toString(),
            "h",
            address,
            "n",
            login.address(),
            "p",
            "" + port,
            "r",
            user,
            "u",
            localUser);
    List<String> knownHosts = config.words("userknownhostsfile");
    return new Route(
        address,
        port,
        user,
        login,
        login.privateKeyPath().isEmpty() ? null : path(host, login.privateKeyPath()),
        paths(host, config.all("identityfile"), tokens),
        config.first("identitiesonly").filter("yes"::equalsIgnoreCase).isPresent(),
        paths(host, knownHosts.isEmpty() ? List.of("~/.ssh/known_hosts") : knownHosts, tokens),
        via(host, login, config, jumps, hops));
  }

  private @Nullable Route via(
      String host, Login login, SshConfig config, List<String> given, int hops) {
    if (login.bastion() != null) {
      return resolve(host, login.bastion(), "root", List.of(), hops + 1);
    }
    List<String> jumps = given.isEmpty() ? config.jumps(host) : given;
    if (jumps.isEmpty()) {
      return null;
    }
    Matcher jump = JUMP.matcher(jumps.getLast());
    if (!jump.matches()) {
      throw invalid(
          host,
          "The ProxyJump of %s in ~/.ssh/config cannot be read.".formatted(host),
          "Write it as [USER@]HOST[:PORT], with commas between several.");
    }
    // The host's password is not the bastion's business.
    Login bastion =
        new Login(
            Objects.requireNonNullElse(jump.group(2), jump.group(3)),
            jump.group(4) == null ? 0 : Integer.parseInt(jump.group(4)),
            Objects.requireNonNullElse(jump.group(1), ""),
            Secret.NONE,
            Secret.NONE,
            "",
            login.passphrase(),
            login.timeout(),
            null,
            false);
    return resolve(host, bastion, localUser, jumps.subList(0, jumps.size() - 1), hops + 1);
  }

  private static int port(String host, String text) {
    int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    if (port < 1 || port > 65535) {
      throw invalid(
          host,
          "The SSH port of %s is \"%s\".".formatted(host, text),
          "Give a number from 1 to 65535, in the host's entry or in ~/.ssh/config.");
    }
    return port;
  }

  private List<Path> paths(String host, List<String> written, Map<String, String> tokens) {
    Pattern token = Pattern.compile("%(.)");
    return written.stream()
        .filter(text -> !text.equalsIgnoreCase("none"))
        .map(
            text ->
                token
                    .matcher(text)
                    .replaceAll(
                        found ->
                            Matcher.quoteReplacement(
                                tokens.getOrDefault(found.group(1), found.group()))))
        .map(text -> path(host, text))
        .toList();
  }

  private Path path(String host, String text) {
    try {
      return Path.of(text.startsWith("~/") ? home + text.substring(1) : text);
    } catch (InvalidPathException e) {
      throw invalid(
          host,
          "A key file of %s has no valid path: %s.".formatted(host, e.getReason()),
          "Correct the path, in the host's entry or in ~/.ssh/config.");
    }
  }

  private static Failure invalid(String host, String message, String fix) {
    return new Failure(Finding.error("ssh-config-invalid", host, message, fix));
  }
}
