package dev.heatsink.node;

import java.util.List;

/**
 * Templates of commands whose replies are the same on any two servers with the same data. {@link
 * Traffic} fills in the words that begin with {@code @} (a key of that type) or {@code ?} (a
 * value). Commands that an older server lacks are here too: it must refuse them in the same words.
 *
 * <p>Collections stay small and sets hold integers, because a hash table's order differs from one
 * process to the next. So do relative deadlines, which only a script that rounds them reads.
 */
final class CommandCatalog {
  /** What a key of each type holds at first. */
  static final List<String> SEEDS =
      templates(
          """
          SET @string ?text; SET @counter ?int; HSET @hash f0 1 f1 text f2 2.5
          RPUSH @list 3 1 2 1; SADD @set 1 2 3; ZADD @zset 1 f0 2.5 f1 -inf f2; PFADD @hll a b
          XADD @stream 1-1 f0 a; XADD @stream 2-1 f1 b; XGROUP CREATE @stream group 0
          GEOADD @geo 14.25 36.5 f0 15.123456 38.654321 f1; SET @dated a EXAT 4000000000
          """);

  /** The reads that applications repeat most. */
  static final List<String> COMMON_READS =
      templates(
          """
          GET @string; GET @counter; MGET @string @string @counter; HGETALL @hash; HGET @hash f0
          LRANGE @list 0 -1; SMEMBERS @set; ZRANGE @zset 0 -1 WITHSCORES; ZSCORE @zset f1
          """);

  static final List<String> READS =
      templates(
          """
          GET @string; get @any; MGET @string; MGET @any @string @any @string; STRLEN @string
          GETRANGE @string ?index ?index; GETBIT @string ?count; BITCOUNT @string; BITPOS @string 1
          BITFIELD_RO @string GET u8 0; LCS @string @string; LCS @string @string IDX WITHMATCHLEN
          EXISTS @any; EXISTS @any @any; TYPE @any; TOUCH @any; DBSIZE; KEYS @any; TTL @none
          PTTL @none; EXPIRETIME @dated; PEXPIRETIME @dated; OBJECT ENCODING @list; DUMP @list
          HGET @hash ?field; HMGET @hash ?field ?field; HGETALL @hash; HKEYS @hash; HVALS @hash
          HLEN @hash; HEXISTS @hash ?field; HSTRLEN @hash ?field; HSCAN @hash 0
          HRANDFIELD @hash 99; HRANDFIELD @hash 99 WITHVALUES; HRANDFIELD @none
          HEXPIRETIME @hash FIELDS 2 ?field ?field
          LRANGE @list ?index ?index; LINDEX @list ?index; LLEN @list; LPOS @list ?count
          LPOS @list ?count COUNT 0; SORT_RO @list; SORT_RO @set DESC GET # GET nothing:*
          SMEMBERS @set; SISMEMBER @set ?count; SMISMEMBER @set ?count ?count; SCARD @set
          SINTER @set @set; SUNION @set @set; SDIFF @set @set; SINTERCARD 2 @set @set
          SSCAN @set 0; SRANDMEMBER @set 99; SRANDMEMBER @none
          ZRANGE @zset ?index ?index; ZRANGE @zset ?index ?index WITHSCORES
          zrange @zset +inf -inf byscore rev limit 0 2 withscores; ZREVRANGE @zset 0 -1 WITHSCORES
          ZRANGEBYSCORE @zset -inf ?float WITHSCORES; ZREVRANGEBYSCORE @zset +inf 0 WITHSCORES
          ZRANGEBYSCORE @zset (0 +inf; ZRANGEBYLEX @zset - +; ZLEXCOUNT @zset - +
          ZSCORE @zset ?field; ZMSCORE @zset ?field ?field; ZCARD @zset; ZCOUNT @zset 0 ?float
          ZRANK @zset ?field; ZRANK @zset ?field WITHSCORE; ZREVRANK @zset ?field WITHSCORE
          ZUNION 2 @zset @zset; ZUNION 2 @zset @set WITHSCORES; ZINTER 2 @zset @zset WITHSCORES
          ZDIFF 2 @zset @zset WITHSCORES; ZINTERCARD 2 @zset @zset; ZSCAN @zset 0
          ZRANDMEMBER @zset 99; ZRANDMEMBER @zset 99 WITHSCORES; ZRANDMEMBER @none
          XRANGE @stream - +; XRANGE @stream - + COUNT 0; XREVRANGE @stream + - COUNT 1
          XLEN @stream; XREAD STREAMS @stream 0; XREAD COUNT 1 STREAMS @stream @stream 0 1-1
          XREAD STREAMS @stream $; XPENDING @stream group; XINFO GROUPS @stream
          XINFO STREAM @stream
          GEOPOS @geo ?field ?field; GEODIST @geo f0 ?field km; GEOHASH @geo ?field ?field
          GEOSEARCH @geo FROMLONLAT 15 37 BYRADIUS 300 km ASC WITHCOORD WITHDIST WITHHASH
          GEORADIUS_RO @geo 15 37 300 km ASC WITHDIST; PFCOUNT @hll; PFCOUNT @hll @hll
          PING; PING ?text; ECHO ?text; CONFIG GET maxmemory; COMMAND GETKEYS MSET a 1 b 2
          COMMAND INFO get nosuch; PUBSUB NUMSUB channel; SCRIPT EXISTS abc; ACL WHOAMI
          GET; GET @string @string; MGET; HGET @hash; LRANGE @list a b; ZRANGE @zset 0 1 NONSENSE
          NOSUCH; NOSUCH @string ?count; JSON.GET @none; OBJECT NOSUCH @any; PING a b
          """);

  /** Attempts to change a connection's state that must leave it as it was. */
  static final List<String> REFUSED =
      templates("SELECT 99; SELECT x; SELECT; HELLO 4; HELLO x; EXEC; DISCARD; AUTH secret");

  static final List<String> WRITES =
      templates(
          """
          SET @string ?text; SET @string ?text NX; SET @string ?text XX GET; SETNX @string ?text
          SET @string ?text EXAT 4000000000; SET @string ?text KEEPTTL; GETSET @string ?text
          GETDEL @string; GETEX @string PERSIST; APPEND @string ?text; SETRANGE @string 2 ?text
          MSET @string ?text @string ?text; MSETNX @string ?text @string ?text; SETBIT @string 9 1
          BITFIELD @string OVERFLOW FAIL INCRBY u2 0 3; BITOP XOR @string @string @string
          INCR @counter; DECR @counter; INCRBY @counter ?int; DECRBY @counter ?int; INCR @string
          INCRBYFLOAT @counter ?float; SET @counter ?int; SETEX @counter 100000 ?int
          DEL @any; UNLINK @any @any; RENAME @list @list; RENAMENX @set @set; PERSIST @counter
          COPY @hash @hash REPLACE; COPY @zset @zset DB 1 REPLACE; MOVE @set 1; EXPIRE @any -1
          EXPIREAT @string 4000000000; EXPIRE @counter 100000 NX
          HSET @hash ?field ?text; HSETNX @hash ?field ?int; HMSET @hash ?field ?int
          HDEL @hash ?field; HINCRBY @hash ?field ?int; HINCRBYFLOAT @hash ?field ?float
          HGETDEL @hash FIELDS 1 ?field
          LPUSH @list ?count; RPUSH @list ?count ?count; RPUSHX @list ?count; LPOP @list
          LPOP @list ?count; RPOP @list; RPOP @list ?count; LSET @list ?index ?count
          LINSERT @list BEFORE 1 ?count; LREM @list 0 ?count; LTRIM @list 0 3
          LMOVE @list @list LEFT RIGHT; RPOPLPUSH @list @list; LMPOP 2 @list @list LEFT COUNT 2
          SORT @set STORE @list; BLPOP @list @list 0.005; BLMOVE @list @list LEFT LEFT 0.005
          BRPOPLPUSH @list @list 0.005; BLMPOP 0.005 1 @list RIGHT
          SADD @set ?count ?count; SREM @set ?count; SMOVE @set @set ?count; SPOP @set 99
          SPOP @none; SUNIONSTORE @set @set @set; SINTERSTORE @set @set @set
          ZADD @zset ?float ?field; ZADD @zset NX INCR ?float ?field; ZINCRBY @zset ?float ?field
          ZREM @zset ?field; ZPOPMIN @zset; ZPOPMIN @zset ?count; ZPOPMAX @zset; ZPOPMAX @zset 1
          ZMPOP 2 @zset @zset MIN COUNT 2; BZPOPMIN @zset 0.005; BZMPOP 0.005 1 @zset MAX
          ZUNIONSTORE @zset 2 @zset @zset; ZRANGESTORE @zset @zset 0 1; ZREMRANGEBYRANK @zset 0 0
          XADD @stream ?id ?field ?text; XADD @stream NOMKSTREAM ?id f0 a; XDEL @stream 1-1
          XTRIM @stream MAXLEN 2; XREADGROUP GROUP group reader COUNT 1 STREAMS @stream >
          XREADGROUP GROUP group reader STREAMS @stream 0; XACK @stream group 1-1
          XAUTOCLAIM @stream group other 0 0; XREAD BLOCK 5 STREAMS @stream $
          GEOADD @geo 14 ?count ?field; GEORADIUS @geo 15 37 300 km ASC WITHCOORD
          PFADD @hll ?text; PFMERGE @hll @hll; PUBLISH channel ?text
          SET @string; SET @string a EX 0; INCR; INCR @counter 1; INCRBY @counter 1.5
          INCRBY @counter +1; HINCRBY @hash f0; MSET @string; EXPIRE @counter soon
          """);

  /** Scripts that take a string, a hash, a sorted set and a counter, and write nothing. */
  static final List<String> SCRIPTS =
      """
      return nil
      return true
      return false
      return 3.7
      return {1, 'two', {3, false, {}}, true, nil, 5}
      return {ok='fine'}
      return {err='MINE went wrong'}
      return {1, {err='MINE inside'}, {ok='fine'}}
      return {double=3.25}
      return {{double=1e300}, {double=1/0}, {double=0.1}}
      return {map={a={map={b={double=1}}}}}
      return {set={a=true}}
      return {big_number='123456789012345678901234567890'}
      return {verbatim_string={format='txt', string='some text'}}
      redis.setresp(3) return {true, false}
      redis.setresp(3) return redis.call('get', KEYS[1])
      redis.setresp(3) return redis.call('zrange', KEYS[3], 0, -1, 'withscores')
      return redis.call('get', KEYS[1])
      return redis.call('hgetall', KEYS[2])
      return redis.call('zrange', KEYS[3], 0, -1, 'withscores')
      return redis.pcall('hget', KEYS[1], 'f0')
      return math.ceil(redis.call('ttl', KEYS[4]) / 100000)
      return nosuch()
      this is not Lua
      """
          .lines()
          .toList();

  private CommandCatalog() {}

  private static List<String> templates(String text) {
    return List.of(text.split("; |\n"));
  }
}
