package dev.slipway.doctor.gather.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.doctor.gather.secrets.Names.Secrecy;
import java.util.Base64;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Takes secrets out of text, such as a log or a host's journal: what is assigned to a secret name,
 * what has the form of a credential, and the values that it has learnt. Hosts, ports and paths
 * stay. Once it has learnt all, it is safe for many threads.
 */
public final class Scrubber {
  /** Stands where a secret was. */
  public static final String HIDDEN = "[hidden]";

  /** A shorter run of letters or of digits may as well be part of a sentence. */
  private static final Pattern COMMON = Pattern.compile("[A-Z]?[a-z]{0,10}|[A-Z]{1,10}|\\d{1,7}");

  private static final int LONGEST_LITERAL = 4096;

  private final Literals literals = new Literals();

  /** Hides this value from now on, and the credentials inside it, unless it is a common word. */
  public void learn(String name, String value) {
    String whole = value.strip();
    UnaryOperator<String> noting =
        part -> {
          remember(part);
          return HIDDEN;
        };
    var _ = Assignments.replace(Shapes.replace(whole, noting), noting);
    // An address is worth more to a diagnosis than to a thief, once its password is gone.
    boolean address = whole.contains("://") && whole.contains("@");
    Secrecy secrecy = Names.secrecy(name) == Secrecy.CERTAIN ? Secrecy.CERTAIN : Secrecy.POSSIBLE;
    if (!address && Names.hides(secrecy, whole)) {
      remember(whole);
    }
  }

  /** Unlearns what is part of a public name: to hide it there would only give it away. */
  void spare(String name) {
    literals.removeThoseIn(name);
  }

  public String scrub(String text) {
    if (text.length() < Literals.SHORTEST) {
      return text;
    }
    String rest = Shapes.replace(literals.replace(text, HIDDEN), _ -> HIDDEN);
    return Assignments.replace(rest, _ -> HIDDEN);
  }

  private void remember(String secret) {
    if (secret.length() >= Literals.SHORTEST
        && secret.length() <= LONGEST_LITERAL
        && !COMMON.matcher(secret).matches()) {
      literals.add(secret);
      literals.add(Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)));
    }
  }
}
