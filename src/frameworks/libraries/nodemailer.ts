// Checked against the types of @types/nodemailer 8.0.2, @nestjs-modules/mailer 2.3.10.
import type { LibraryRules } from '../../model/rules.ts';

export const nodemailer: LibraryRules = {
  name: 'nodemailer',
  sorts: [
    {
      sort: 'transport',
      path: [
        '<nodemailer>.createTransport()',
        '<nodemailer>.Transporter#',
        '<nodemailer/lib/mailer>#',
        '<@nestjs-modules/mailer>.MailerService#',
      ],
    },
  ],
  harmless: ['$transport.{use,isIdle}'],
  effects: [
    {
      call: ['$transport.sendMail', '<email-templates>#.send'],
      category: 'notification',
      target: 'email',
      operation: 'send',
    },
    {
      call: ['$transport.verify', '<nodemailer>.createTestAccount'],
      category: 'external_call',
      target: 'mail server',
      operation: '{member}',
    },
  ],
};
