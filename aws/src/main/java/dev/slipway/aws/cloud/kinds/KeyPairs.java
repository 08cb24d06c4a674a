package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** The user's SSH key. Its name holds a hash of it, so another key is another pair. */
public final class KeyPairs extends Ec2Kind<KeyPairs.State> {
  public static final KeyPairs KIND = new KeyPairs();

  public record State(@Unshown String publicKey) {}

  private KeyPairs() {
    super("key pair", Set.of(), Trait.SERVES_INSTANCES);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey.aws().ec2().describeKeyPairs().keyPairs().stream()
        .filter(it -> it.keyName().startsWith(survey.names().keyPair("")))
        .map(it -> Found.named(this, it.keyName(), it.keyPairId(), new State(""), tags(it.tags())))
        .toList();
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .ec2()
        .importKeyPair(
            it ->
                it.keyName(order.name())
                    .publicKeyMaterial(SdkBytes.fromUtf8String(order.state().publicKey()))
                    .tagSpecifications(tagged(ResourceType.KEY_PAIR, order)))
        .keyPairId();
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteKeyPair(it -> it.keyName(found.name()));
  }
}
