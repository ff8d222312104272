import { UploadOutlined } from '@ant-design/icons';
import { useMutation } from '@tanstack/react-query';
import { Alert, Button, Modal, Upload } from 'antd';
import { useState } from 'react';
import { api, problemOf, reply } from '../api/client.js';
import { t } from '../words/language.js';
import { useAction } from './ActionButton.js';
import { DataTable } from './DataTable.js';
import { AS_WORKBOOK, DownloadButton } from './DownloadButton.js';
import { Failure, Loading } from './Loaded.js';

type Subject = 'members' | 'customers';

const upload = (subject: Subject, file: File, dryRun: 'true' | 'false') =>
  reply(
    api.POST(`/v1/imports/${subject}`, {
      params: { query: { dryRun } },
      headers: { 'Content-Type': 'application/octet-stream' },
      body: file.name,
      bodySerializer: () => file,
    }),
  );

const FILE_NAMES = { members: { zh: '成员', en: 'Members' }, customers: { zh: '客户', en: 'Customers' } };

/** Faults and changes alike are told by their cell. */
function Cells({ cells }: { cells: { row?: number; column?: string; detail: string }[] }) {
  return (
    <DataTable
      isWhole
      rows={cells.map((cell, index) => ({ ...cell, index }))}
      idOf={({ index }) => index}
      columns={[
        {
          title: { zh: '行', en: 'Row' },
          width: 90,
          cell: ({ row }) => row && t({ zh: `第 ${row} 行`, en: `Row ${row}` }),
        },
        { title: { zh: '列', en: 'Column' }, width: 120, cell: ({ column }) => column },
        { title: { zh: '说明', en: 'Detail' }, cell: ({ detail }) => detail },
      ]}
    />
  );
}

function ImportDialog({ subject, title, onClose }: { subject: Subject; title: string; onClose: () => void }) {
  const check = useMutation({ mutationFn: (file: File) => upload(subject, file, 'true') });
  const apply = useAction({
    act: (file: File) => upload(subject, file, 'false'),
    done: t({ zh: '导入完成', en: 'Imported' }),
    onDone: onClose,
  });
  const { data: outcome, variables: file } = check;
  const faults = problemOf(check.error)?.errors ?? [];
  const blank = t({ zh: '（空）', en: '(empty)' });
  return (
    <Modal
      open
      centered
      width={720}
      title={title}
      okText={t({ zh: '确认导入', en: 'Import' })}
      okButtonProps={{ disabled: !outcome?.changed }}
      confirmLoading={apply.isPending}
      onOk={() => file && apply.mutate(file)}
      onCancel={onClose}
    >
      <div className="stack">
        <p className="muted">
          {t({
            zh: '先导出现有数据或下载模板，修改后上传。文件会先经过检查，只要有一行出错就不会导入任何内容。',
            en: 'Edit an export or the template, then upload it. The file is checked first, and one wrong row stops it all.',
          })}
        </p>
        <div className="row">
          <Upload
            accept=".csv,.xlsx"
            showUploadList={false}
            customRequest={(chosen) => check.mutate(chosen.file as File)}
          >
            <Button type="primary" ghost icon={<UploadOutlined aria-hidden />}>
              {t({ zh: '选择表格文件', en: 'Choose a CSV or XLSX file' })}
            </Button>
          </Upload>
          <DownloadButton
            label={t({ zh: '导出现有数据', en: 'Export' })}
            fileName={t(FILE_NAMES[subject])}
            read={() => api.GET(`/v1/exports/${subject}`, AS_WORKBOOK)}
          />
          <DownloadButton
            label={t({ zh: '下载模板', en: 'Template' })}
            fileName={t(FILE_NAMES[subject]) + t({ zh: '模板', en: ' template' })}
            read={() => api.GET(`/v1/imports/${subject}/template`, AS_WORKBOOK)}
          />
        </div>
        {file && <p className="strong">{file.name}</p>}
        {check.isPending && <Loading />}
        <Failure error={check.error} />
        {faults.length > 0 && <Cells cells={faults} />}
        {outcome && (
          <Alert
            type="success"
            showIcon
            title={t({
              zh: `检查通过：共 ${outcome.rows} 行，其中 ${outcome.changed} 行有改动。`,
              en: `Checked. Rows: ${outcome.rows}, of which changed: ${outcome.changed}.`,
            })}
          />
        )}
        {outcome && outcome.changed > 0 && (
          <Cells
            cells={outcome.changes.map((change) => ({
              ...change,
              detail: `${change.from ?? blank} → ${change.to ?? blank}`,
            }))}
          />
        )}
      </div>
    </Modal>
  );
}

export function ImportButton({ subject }: { subject: Subject }) {
  const [isOpen, setOpen] = useState(false);
  const title = t({ zh: '导入 / 导出', en: 'Import / export' });
  return (
    <>
      <Button icon={<UploadOutlined aria-hidden />} onClick={() => setOpen(true)}>
        {title}
      </Button>
      {isOpen && <ImportDialog subject={subject} title={title} onClose={() => setOpen(false)} />}
    </>
  );
}
