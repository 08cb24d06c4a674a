package dev.slipway.fleet.join;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.control.Poll;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gets a token for the hub's account that lasts, and proves it. */
final class Tokens {
  static final String SECRET_TYPE = "kubernetes.io/service-account-token";
  static final String ACCOUNT_NAME = "kubernetes.io/service-account.name";
  static final String ACCOUNT_UID = "kubernetes.io/service-account.uid";

  /** The most that an API server takes: 136 years. It may grant less. */
  private static final long LONGEST_SECONDS = 1L << 32;

  private static final Duration AS_GOOD_AS_FOREVER = Duration.ofDays(3650);
  private static final Duration FILLING = Duration.ofSeconds(10);
  private static final Duration TAKING_EFFECT = Duration.ofSeconds(20);

  private final KubeClient member;
  private final KubeObject wanted;
  private final Key account;
  private final String accountUid;

  /**
   * Connects to nothing yet.
   *
   * @param wanted the Secret that asks the member's controller manager for a token
   */
  Tokens(KubeClient member, KubeObject wanted) {
    this.member = member;
    this.wanted = wanted;
    account = new Key(wanted.namespace(), wanted.annotation(ACCOUNT_NAME));
    accountUid = wanted.annotation(ACCOUNT_UID);
  }

  /** Prefers a token that exists and works, so that a second join changes nothing. */
  Token obtain(Optional<Token> onHub) {
    Token token =
        member
            .get(Resource.SECRETS, wanted.key())
            .flatMap(this::tokenIn)
            .or(() -> onHub.filter(held -> held.lastsWith().equals(accountUid)))
            .filter(held -> refusal(held).filter(e -> e.status() == 401).isEmpty())
            .or(this::fromController)
            .orElseGet(this::requested);
    prove(token);
    return token;
  }

  private Optional<Token> tokenIn(KubeObject secret) {
    return Optional.of(HubSecret.decoded(secret, "token"))
        .filter(text -> !text.isEmpty() && secret.annotation(ACCOUNT_UID).equals(accountUid))
        .map(text -> new Token(text, "", Optional.empty()));
  }

  private Optional<Token> fromController() {
    member.delete(Resource.SECRETS, wanted.key());
    // A controller manager makes this account, so without it there is none to wait for.
    if (member.get(Resource.SERVICE_ACCOUNTS, new Key("kube-system", "default")).isEmpty()) {
      return Optional.empty();
    }
    member.create(Resource.SECRETS, wanted.json());
    Optional<Token> token =
        Poll.until(
            FILLING, () -> member.get(Resource.SECRETS, wanted.key()).flatMap(this::tokenIn));
    if (token.isEmpty()) {
      member.delete(Resource.SECRETS, wanted.key());
    }
    return token;
  }

  private Token requested() {
    ObjectNode request =
        Json.object().put("apiVersion", "authentication.k8s.io/v1").put("kind", "TokenRequest");
    request.putObject("spec").put("expirationSeconds", LONGEST_SECONDS);
    String path = Paths.object(Resource.SERVICE_ACCOUNTS, account) + "/token";
    JsonNode issued = member.call(Call.of("POST", path).json(request)).path("status");
    String text = Json.text(issued.path("token"));
    Instant expires = Instant.parse(Json.text(issued.path("expirationTimestamp")));
    return expires.isAfter(Instant.now().plus(AS_GOOD_AS_FOREVER))
        ? new Token(text, accountUid, Optional.empty())
        : new Token(text, "", Optional.of(expires));
  }

  /** A new account and its rights take a moment to reach the API server's caches. */
  private void prove(Token token) {
    if (Poll.holds(TAKING_EFFECT, () -> refusal(token).isEmpty())) {
      return;
    }
    refusal(token)
        .ifPresent(
            e -> {
              throw new Failure(
                  Finding.error(
                      "member-token-refused",
                      member.endpoint().url(),
                      "The member refuses the token that it issued for "
                          + account
                          + ": "
                          + e.getMessage()
                          + ".",
                      "If this address is a proxy with logins of its own, join with the address of"
                          + " the API server itself."),
                  e);
            });
  }

  private Optional<ApiException> refusal(Token token) {
    Endpoint asHub = HubSecret.route(member.endpoint(), Credentials.token(token.text()));
    try (KubeClient client = new KubeClient(asHub)) {
      Side.idOf(client);
      return Optional.empty();
    } catch (ApiException e) {
      if (e.status() != 401 && e.status() != 403) {
        throw e;
      }
      return Optional.of(e);
    }
  }
}
