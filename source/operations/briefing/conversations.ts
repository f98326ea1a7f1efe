// All that the live hook needs to learn that nothing has changed.

export { readVersion } from '../../store/index/refresh.ts';
export { ConversationFile } from '../../store/local/conversations.ts';
