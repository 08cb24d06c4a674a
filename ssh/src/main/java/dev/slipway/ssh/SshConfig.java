package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What {@code ~/.ssh/config} says about one host. As in OpenSSH, the first value of a setting wins.
 * MINA's own reader takes the home folder from the JVM, and stops at a Match block.
 */
final class SshConfig {
  private record Setting(String keyword, List<String> words, String place) {}

  private static final Logger LOG = LoggerFactory.getLogger(SshConfig.class);
  private static final Pattern LINE = Pattern.compile("\\s*(\\w+)(?:\\s*=|\\s)(.*)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(#.*)|(\\S+)");
  private static final int DEEPEST_INCLUDE = 16;

  private final Path home;
  private final String alias;
  private final String user;
  private final String localUser;
  private final List<Setting> settings = new ArrayList<>();

  private SshConfig(Path home, String alias, String user, String localUser) {
    this.home = home;
    this.alias = alias;
    this.user = user;
    this.localUser = localUser;
  }

  /** The user is "" if it is left to the configuration. */
  static SshConfig read(Path home, String alias, String user, String localUser) {
    SshConfig config = new SshConfig(home, alias, user, localUser);
    config.readFile(home.resolve(".ssh/config"), 0);
    return config;
  }

  String hostName() {
    return first("hostname").map(name -> name.replace("%h", alias)).orElse(alias);
  }

  Optional<String> first(String keyword) {
    return all(keyword).stream().findFirst();
  }

  /** The value of each line of a setting that adds up. */
  List<String> all(String keyword) {
    return named(keyword).map(setting -> setting.words().getFirst()).toList();
  }

  /** The values on the first line of a setting. */
  List<String> words(String keyword) {
    return named(keyword).findFirst().map(Setting::words).orElse(List.of());
  }

  /** The bastions, from the nearest to the last before the host. */
  List<String> jumps(String host) {
    Setting proxy = named("proxyjump", "proxycommand").findFirst().orElse(null);
    if (proxy == null || proxy.words().getFirst().equalsIgnoreCase("none")) {
      return List.of();
    }
    if (proxy.keyword().equals("proxycommand")) {
      throw new Failure(
          Finding.error(
              "ssh-proxy-command",
              host,
              "%s sets a ProxyCommand on the way to %s, and Slipway runs no such commands."
                  .formatted(proxy.place(), host),
              "Use ProxyJump there or give the host a bastion. If it can be reached directly, put"
                  + " \"ProxyCommand none\" for it before that line."));
    }
    return List.of(String.join("", proxy.words()).split(",", -1));
  }

  private Stream<Setting> named(String... keywords) {
    return settings.stream().filter(setting -> List.of(keywords).contains(setting.keyword()));
  }

  private void readFile(Path file, int depth) {
    if (!Files.isRegularFile(file)) {
      return;
    }
    try {
      if (depth > DEEPEST_INCLUDE) {
        throw new IOException("it includes itself");
      }
      readLines(file, new String(Files.readAllBytes(file), UTF_8).lines().toList(), depth);
    } catch (IOException | InvalidPathException e) {
      String reason = e instanceof IOException io ? Reasons.of(io) : "an Include names no path";
      throw new Failure(
          Finding.error(
              "ssh-config-invalid",
              file.toString(),
              "%s cannot be read for %s: %s.".formatted(file, alias, reason),
              "Correct the file or its permissions."),
          e);
    }
  }

  private void readLines(Path file, List<String> lines, int depth) throws IOException {
    boolean applies = true;
    for (int i = 0; i < lines.size(); i++) {
      Matcher line = LINE.matcher(lines.get(i));
      List<String> words = line.matches() ? split(line.group(2)) : List.of();
      if (words.isEmpty()) {
        continue;
      }
      Setting setting =
          new Setting(line.group(1).toLowerCase(Locale.ROOT), words, file + ":" + (i + 1));
      if (setting.keyword().equals("host")) {
        applies = Wildcards.match(words, alias);
      } else if (setting.keyword().equals("match")) {
        applies = matches(setting);
      } else if (applies && setting.keyword().equals("include")) {
        for (String pattern : words) {
          expand(pattern).forEach(included -> readFile(included, depth + 1));
        }
      } else if (applies) {
        settings.add(setting);
      }
    }
  }

  private static List<String> split(String text) {
    return WORD.matcher(text)
        .results()
        .flatMap(word -> Stream.of(word.group(1), word.group(2), word.group(4)))
        .filter(Objects::nonNull)
        .toList();
  }

  private boolean matches(Setting match) {
    for (Iterator<String> words = match.words().iterator(); words.hasNext(); ) {
      String word = words.next().toLowerCase(Locale.ROOT);
      boolean negated = word.startsWith("!");
      String criterion = negated ? word.substring(1) : word;
      boolean holds = true;
      if (!criterion.equals("all") && !criterion.equals("final")) {
        String value = valueOf(criterion);
        if (value == null || !words.hasNext()) {
          LOG.warn("{}: \"Match {}\" is not evaluated; its block is skipped", match.place(), word);
          return false;
        }
        holds = Wildcards.match(List.of(words.next().split(",")), value);
      }
      if (holds == negated) {
        return false;
      }
    }
    return true;
  }

  private @Nullable String valueOf(String criterion) {
    return switch (criterion) {
      case "host" -> hostName();
      case "originalhost" -> alias;
      case "user" -> user.isEmpty() ? first("user").orElse("root") : user;
      case "localuser" -> localUser;
      default -> null;
    };
  }

  private List<Path> expand(String pattern) throws IOException {
    Path whole =
        home.toAbsolutePath()
            .resolve(
                pattern.startsWith("~/")
                    ? Path.of(pattern.substring(2))
                    : Path.of(".ssh").resolve(pattern));
    List<Path> found = List.of(requireNonNull(whole.getRoot()));
    for (Path part : whole) {
      List<Path> next = new ArrayList<>();
      for (Path folder : found) {
        next.addAll(children(folder, part.toString()));
      }
      found = next;
    }
    return found;
  }

  private static List<Path> children(Path folder, String pattern) throws IOException {
    if (!Wildcards.occurIn(pattern) || !Files.isDirectory(folder)) {
      return List.of(folder.resolve(pattern));
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> Wildcards.match(List.of(pattern, "!.*"), entry.getFileName().toString()))
          .sorted()
          .toList();
    }
  }
}
