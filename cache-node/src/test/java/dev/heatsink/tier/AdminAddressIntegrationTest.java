package dev.heatsink.tier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.core.link.Address;
import dev.heatsink.testkit.RedisServer;
import dev.heatsink.tier.SteppedTier.Member;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The admin address is an optional field of a listing, which older nodes drop when they write. */
class AdminAddressIntegrationTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final SteppedTier tier = new SteppedTier(redis.port());
  private final Member first = tier.start("default", Listing.of("cache-1.invalid", 1, 0, "", 1));
  private final Member second = tier.start(2);

  @Test
  void aWildcardIsListedAsTheAdvertisedHost() {
    first.tier.listAdminAt("0.0.0.0", 81);
    second.tier.listAdminAt("0:0:0:0:0:0:0:1", 82);
    tier.settle();

    assertThat(seenBy(second, first).admin()).isEqualTo(new Address("cache-1.invalid", 81));
    assertThat(seenBy(first, second).admin()).isEqualTo(new Address("::1", 82));
  }

  @Test
  void aMemberDrainsWhenAnOlderNodeAsksAndListsItsAddressAgain() {
    first.tier.listAdminAt("127.0.0.1", 81);
    tier.settle();

    assertThat(second.tier.drain(seenBy(second, first).withAdmin(null)).join()).isNull();
    assertThat(seenBy(second, first).admin()).isNull();
    tier.settle();

    assertThat(first.askedToDrain).isTrue();
    assertThat(seenBy(second, first).admin()).isEqualTo(new Address("127.0.0.1", 81));
  }

  private static Listing seenBy(Member viewer, Member member) {
    return viewer.tier.find(member.listing.address()).getFirst();
  }
}
