import type { Text } from '../domain/text.js';

export const unknownDepartment = (id: number): Text => ({
  zh: `没有 ID 为 ${id} 的部门。`,
  en: `There is no department with the id ${id}.`,
});

export const unknownCustomer = (id: string): Text => ({
  zh: `没有 ID 为“${id}”的客户。`,
  en: `There is no customer with the id "${id}".`,
});

export const customerOutOfSight: Text = {
  zh: '没有这位客户，或其已不在你的负责范围内。',
  en: 'There is no such customer, or they are no longer yours to see.',
};

export const groupOutOfSight: Text = {
  zh: '没有这个客户群，或其已不在你的负责范围内。',
  en: 'There is no such group chat, or it is no longer yours to see.',
};

export const customerErased: Text = {
  zh: '该客户的个人信息已按要求删除，不能再添加。',
  en: "This customer's personal data was erased on request, and none may be added.",
};

export const onlyOwnLeave: Text = {
  zh: '成员只能修改自己的休假。',
  en: 'A member may change only their own leave.',
};

export const onlyAdminsSetRoles: Text = {
  zh: '只有管理员可以修改角色。',
  en: 'Only an admin may change a role.',
};

export const onlyKeysNameAuthors: Text = {
  zh: '跟进记录只能以自己的名义添加。',
  en: 'You may add a follow-up only in your own name.',
};

export const ownSupervisor: Text = {
  zh: '成员不能做自己的主管。',
  en: 'A member cannot be their own supervisor.',
};

export const notALeaveMoment: Text = {
  zh: '应为日期（如 2027-01-05）或时刻（如 2027-01-05T09:00:00+08:00）。',
  en: 'Give a day, such as 2027-01-05, or a moment, such as 2027-01-05T09:00:00+08:00.',
};

export const leaveEndsBeforeStart: Text = {
  zh: '休假的结束早于开始。',
  en: 'The leave ends before it starts.',
};
