/** Fixed and public, so that a simulator in a process of its own can be restarted under a running product. */
export const credentials = {
  corpId: 'ww51a7ed0c0a9f2e36',
  agentId: 1000002,
  secret: 'simulated-secret-that-opens-nothing-real-00',
  appToken: 'SimulatedAppToken',
  appAesKey: 'SimulatedAppCallbackKey0123456789abcdefghiA',
  contactsToken: 'SimulatedContactsToken',
  contactsAesKey: 'SimulatedContactsCallbackKey0123456789abcdA',
} as const;

export const environmentFor = (url: string) => ({
  WECOM_API_URL: url,
  WECOM_CORP_ID: credentials.corpId,
  WECOM_AGENT_ID: String(credentials.agentId),
  WECOM_SECRET: credentials.secret,
  WECOM_APP_TOKEN: credentials.appToken,
  WECOM_APP_AES_KEY: credentials.appAesKey,
  WECOM_CONTACTS_TOKEN: credentials.contactsToken,
  WECOM_CONTACTS_AES_KEY: credentials.contactsAesKey,
});
