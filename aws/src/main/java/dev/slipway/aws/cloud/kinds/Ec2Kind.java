package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.spec.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.TagSpecification;

/** What EC2's resources have in common: their tags. */
public abstract class Ec2Kind<S extends Record> extends Kind<S> {
  Ec2Kind(String word, Set<String> fixed, Trait... traits) {
    super(word, fixed, traits);
  }

  @Override
  public final void tag(Account account, Found<S> found, Map<String, String> tags) {
    account.aws().ec2().createTags(it -> it.resources(found.id()).tags(listed(tags)));
  }

  @Override
  public final void untag(Account account, Found<S> found, Set<String> keys) {
    List<Tag> tags = keys.stream().map(key -> Tag.builder().key(key).build()).toList();
    account.aws().ec2().deleteTags(it -> it.resources(found.id()).tags(tags));
  }

  public static Filter filter(String name, String... values) {
    return Filter.builder().name(name).values(values).build();
  }

  public static Filter owned(Names names) {
    return filter("tag:" + Names.OWNER_TAG, names.cluster());
  }

  /** Ours, and those of the cluster's controllers or of kOps. */
  public static Filter clusters(Names names) {
    return filter("tag:" + names.clusterTag(), "owned");
  }

  public static Map<String, String> tags(List<Tag> tags) {
    return Tags.read(tags, Tag::key, Tag::value);
  }

  public static List<Tag> listed(Map<String, String> tags) {
    return Tags.write(tags, (key, value) -> Tag.builder().key(key).value(value).build());
  }

  static TagSpecification tagged(ResourceType type, Order<?> order) {
    return TagSpecification.builder().resourceType(type).tags(listed(order.tags())).build();
  }

  /** What some services say themselves, when a token's resource has been deleted since. */
  static SdkException tokenSpent() {
    return Errors.answer(Order.TOKEN_SPENT, "What was made with this token is gone.");
  }
}
