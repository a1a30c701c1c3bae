// Redis's commands, as node-redis spells them, with `_` where its upper-case twins have one.
// What writes is flagged `write` in @ioredis/commands 2.4.0.

/** Their first argument is a key that they change. */
export const WRITES = `append arDel arDelRange arInsert arMSet arRing arSeek arSet bitField blMove blMoveM blPop
  blmPop brPop brPopLPush bzMove bzPopMax bzPopMin bzmPop copy decr decrBy del delEx expire expireAt geoAdd
  geoRadiusByMember_Store geoRadius_Store geoSearchStore getDel getEx getSet hDel hExpire hExpireAt hGetDel hGetEx
  hIncrBy hIncrByFloat hPersist hSet hSetEx hSetNX hpExpire hpExpireAt incr incrBy incrByFloat increx lInsert lMove
  lMoveM lPop lPop_Count lPush lPushX lRem lSet lTrim lmPop mSet mSetEx mSetNX move pExpire pExpireAt pSetEx persist
  pfAdd pfMerge rPop rPop_Count rPopLPush rPush rPushX rename renameNX restore sAdd sAddEx sDiffStore sExpire
  sExpireAt sInterStore sMove sPersist sPop sPop_Count sRem sUnionStore set setBit setEx setNX setRange sort_Store
  spExpire spExpireAt unlink vAdd vRem vSetAttr xAck xAckDel xAdd xAdd_NoMkStream xAutoClaim xAutoClaim_JustId xCfgSet
  xClaim xClaim_JustId xDel xDelEx xNack xSetId xTrim zAdd zAdd_Incr zDiffStore zIncrBy zInterStore zMove zMoveMember
  zPopMax zPopMax_Count zPopMin zPopMin_Count zRangeStore zRem zRemRangeByLex zRemRangeByRank zRemRangeByScore
  zUnionStore zmPop hmSet bless_Set bless_Clear hImport_Set incrExByFloat xGroup_Create xGroup_CreateConsumer
  xGroup_DelConsumer xGroup_Destroy xGroup_SetId`;

/** They change many keys, a key that is not their first argument, or the server. */
export const OTHER_WRITES = `flushAll flushDb swapDb migrate xReadGroup bitOp acl_DelUser acl_Load acl_Log_Reset acl_Save
  acl_SetUser backup_Abort backup_Cleanup backup_Seal backup_Start bgRewriteAof bgSave client_Kill client_Pause
  client_Unblock client_Unpause cluster_AddSlots cluster_AddSlotsRange cluster_BumpEpoch cluster_DelSlots
  cluster_DelSlotsRange cluster_Failover cluster_FlushSlots cluster_Forget cluster_Meet cluster_Replicate
  cluster_Reset cluster_SaveConfig clusterSetConfigEpoch cluster_SetSlot configResetStat config_Rewrite config_Set
  function_Delete function_Flush function_Kill function_Load function_Restore module_Load module_Unload replicaOf
  restoreAsking script_Flush script_Kill failover pfDebug save shutdown slaveOf
  restore-asking cluster_Set-Config-Epoch CONFIG_RESETASTAT`;

/** They change nothing, or only the connection. */
export const READS = `acl_Cat acl_DryRun acl_GenPass acl_GetUser acl_List acl_Log acl_Users acl_WhoAmI arCount
  arGet arGetRange arGrep arGrep_WithValues arInfo arLastItems arLen arMGet arNext arOp arScan asking auth backup_List
  backup_Status bitCount bitField_Ro bitPos bitRangeIntArray bless_Get bless_Scan client_Caching client_GetName
  client_GetRedir client_Id client_Info client_List clientNoEvict clientNoTouch client_SetName client_Tracking
  client_TrackingInfo clusterCountFailureReports cluster_CountKeysInSlot cluster_GetKeysInSlot cluster_Info
  cluster_KeySlot cluster_Links cluster_MyId cluster_MyShardId cluster_Nodes cluster_Replicas cluster_Slots command
  command_Count command_Docs command_GetKeys command_GetKeysAndFlags command_Info command_List config_Get dbSize
  digest dump echo eval_Ro evalSha_Ro exists expireTime extendPubSubChannelListeners extendPubSubListeners fCall_Ro
  function_Dump function_List function_List_WithCode function_Stats geoDist geoHash geoPos geoRadiusByMember_Ro
  geoRadiusByMember_Ro_With geoRadiusByMember_With geoRadius_Ro geoRadius_Ro_With geoRadius_With geoSearch
  geoSearch_With get getBit getPubSubListeners getRange hExists hExpireTime hGet hGetAll hImport_Discard
  hImport_DiscardAll hImport_Prepare hKeys hLen hRandField hRandField_Count hRandField_Count_WithValues hScan
  hScanIterator hScan_NoValues hScanNoValuesIterator hScanValuesIterator hStrLen hTTL hVals hello hmGet hotkeys_Get
  hotkeys_Reset hotkeys_Start hotkeys_Stop hpExpireTime hpTTL info keys lIndex lLen lPos lPos_Count lRange lastSave
  latency_Doctor latency_Graph latency_Histogram latency_History latency_Latest latency_Reset lcs lcs_Idx
  lcs_Idx_WithMatchLen lcs_Len mGet memory_Doctor memoryMallocStats memory_Purge memory_Stats memory_Usage module_List
  monitor object_Encoding object_Freq object_IdleTime object_RefCount pExpireTime pSubscribe pTTL pUnsubscribe pfCount
  pubSub_Channels pubSub_NumPat pubSub_NumSub pubSub_ShardChannels pubSub_ShardNumSub randomKey readonly reset
  resetIfDirty role sCard sDiff sDiffCard sExpireTime sInter sInterCard sIsMember sMembers sRandMember
  sRandMember_Count sScan sScanIterator sSubscribe sTTL sUnion sUnionCard sUnsubscribe scan scanIterator script_Debug
  script_Exists script_Load select setDirtyWatch smIsMember sort_Ro spExpireTime spTTL strLen subscribe time touch ttl
  type unsubscribe unwatch vCard vDim vEmb vEmb_Raw vGetAttr vInfo vLinks vLinks_WithScores vRandMember vRange vSim
  vSim_WithScores wait watch xInfo_Consumers xInfo_Groups xInfo_Stream xLen xPending xPending_Range xRange xRead
  xRevRange zCard zCount zDiff zDiff_WithScores zInter zInterCard zInter_WithScores zLexCount zRandMember
  zRandMember_Count zRandMember_Count_WithScores zRange zRangeByLex zRangeByScore zRangeByScore_WithScores
  zRange_WithScores zRank zRank_WithScore zRevRank zRevRank_WithScore zScan zScanIterator zScore zUnion
  zUnion_WithScores zmScore client discard exec latency lolwut memory object pfSelfTest pSync pubSub readWrite
  replConf slowLog subStr sync vIsMember xInfo zRevRange zRevRangeByLex zRevRangeByScore evalshaRo clientSetinfo
  client_No-Evict client_No-Touch cluster_Count-Failure-Reports memory_Malloc-Stats`;

/** Of the modules: JSON, search, time series and the probabilistic types. */
export const MODULE_WRITES = `add addNX aliasAdd aliasDel aliasUpdate alter arrAppend arrInsert arrPop arrTrim clear
  config_Set create createRule decrBy del deleteRule dictAdd dictDel dropIndex forget incrBy initByDim initByProb
  insert insertNX loadChunk mAdd mSet merge numIncrBy numMultBy reserve reset set strAppend sugAdd sugDel synUpdate
  toggle`;

export const MODULE_READS = `aggregate aggregate_WithCursor aliasList arrIndex arrLen byRank byRevRank card cdf
  config_Get count cursor_Del cursor_Read debug_Memory dictDump exists explain explainCli get hybrid info info_Debug
  list list_WithCount mExists mGet mRange mRevRange max min nRange nRevRange objKeys objLen profileAggregate
  profileSearch quantile query queryIndex queryLabelValues queryLabels queryLabels_Values range rank read resp
  revRange revRank scanDump search search_NoContent spellCheck strLen sugGet sugGet_WithPayloads sugGet_WithScores
  sugGet_WithScores_WithPayloads sugLen synDump tagVals trimmed_Mean type mGet_Selected_Labels mGet_WithLabels
  mRange_GroupBy mRange_MultiAggr mRange_Selected_Labels mRange_Selected_Labels_GroupBy
  mRange_Selected_Labels_MultiAggr mRange_WithLabels mRange_WithLabels_GroupBy mRange_WithLabels_MultiAggr
  mRevRange_GroupBy mRevRange_MultiAggr mRevRange_Selected_Labels mRevRange_Selected_Labels_GroupBy
  mRevRange_Selected_Labels_MultiAggr mRevRange_WithLabels mRevRange_WithLabels_GroupBy mRevRange_WithLabels_MultiAggr
  range_MultiAggr revRange_MultiAggr`;

/** A path's step to the methods for these commands, in every client's spelling. */
export function methodsFor(commands: string): string {
  const spellings = commands.split(/\s+/).flatMap((name) => {
    const [joined, lower] = [name.replaceAll('_', ''), name.toLowerCase()];
    return [joined, name.toUpperCase(), lower, `${lower}Buffer`];
  });
  return `{${[...new Set(spellings)].join(',')}}`;
}
